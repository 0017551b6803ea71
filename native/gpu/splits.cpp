#include "splits.h"

#include "laps.h"

namespace native::gpu {
namespace {

double time_of_one(double lag, bool is_in_step) {
  return std::min(5.5 * (lag + (is_in_step ? 0.4 : 1.6)), 70.0);
}

// For each run of a plane.
double ends_of(const Course& course, const Laps& laps) {
  if (course.chain > 1) return 1 / double(course.chain) + 1 / double(laps.laps);
  const u64 unit = course.splits.sound_unit;
  return unit && (laps.pieces == 1 || laps.length % unit == 0) ? 0 : double(laps.pieces);
}

}  // namespace

SplitTimes SplitTimes::of(const Course& course, const Laps& laps) {
  const Splits& splits = course.splits;
  const double planes = double(course.planes), way = planes * double(course.way);
  const double at_ends = planes * double(splits.at_ends) * ends_of(course, laps);
  const double on_way = way * splits.on_way;

  // Thread blocks drift apart, so only within a band do the parts of a sector surely come close.
  const double near = time_of_one(std::max(double(laps.rounds) - 2, 0.0), true);
  const double far = std::max(near, 30.0);
  const double each_end = laps.pieces > 1 ? far : near + (far - near) / double(splits.adjacent);
  const double lag = laps.laps > 1 && laps.apart < splits.abreast ? cannot : splits.lag;
  const double each_on_way = time_of_one(lag, laps.laps == 1 || laps.apart % splits.abreast == 0);

  const double to_find = 2 * (double(laps.blocks * course.team.hashers) + way * splits.looked_at);
  return {at_ends * each_end + on_way * each_on_way, 14 * at_ends + 25 * on_way + to_find};
}

}  // namespace native::gpu
