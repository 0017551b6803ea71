#include "splits.h"

#include <cmath>

#include "laps.h"

namespace native::gpu {
namespace {

constexpr double time_to_launch = 8.3e5;

// On an H100, if its parts are so many of the largest tiles apart. It is a fifth above the mean,
// since it is the least certain of the times.
double time_of_one(double lag) { return std::min(7.4 * lag, 110.0); }

// For each run of a plane.
double ends_of(const Course& course, const Laps& laps) {
  if (course.chain > 1) return 1 / double(course.chain);
  const u64 unit = course.splits.sound_unit;
  return unit && (laps.pieces == 1 || laps.length % unit == 0) ? 0 : double(laps.pieces);
}

// The share of bands after which kinds change otherwise than before. A break is harmless if each
// thread block meets it at the same place in all its laps.
double unevenness(const StridedFill& fill, const Course& course, const Laps& laps) {
  const Splits& splits = course.splits;
  const u64 jump = splits.plane_stride - laps.pieces * laps.length * splits.way_stride;
  const bool jumps = course.planes > 1 && jump & (fill.per_block - 1) && laps.apart % laps.pieces;
  const bool breaks = splits.period > 1 && laps.apart % (laps.pieces * splits.period);
  return (splits.uneven + breaks / double(splits.period) + jumps) / double(laps.pieces);
}

// Of memory, for each end of a band. A round takes `size` of the time of the largest tile.
double time_at_ends(const StridedFill& fill, const Course& course, const Laps& laps, double size) {
  const Splits& splits = course.splits;
  // Parts that are written in the same round are about as far apart for a tile of any size.
  const double lag = 0.65 + size * double(laps.rounds - 1);
  const double drift = course.chain > 1 ? 0.1 : 0.34 * unevenness(fill, course, laps);
  const double usual = time_of_one(lag * (1 + drift * double(laps.laps)) + !laps.is_one_wave());
  const double adjacent = laps.pieces > 1 ? 0 : splits.adjacent;
  const double distant = course.chain > 1 ? 0 : splits.distant / double(laps.pieces);
  return usual + adjacent * (time_of_one(lag) - usual) + distant * (time_of_one(cannot) - usual);
}

double time_on_way(const Course& course, const Laps& laps, double size) {
  const Splits& splits = course.splits;
  if (laps.laps > 1 && laps.apart < splits.abreast) return time_of_one(cannot);
  const bool is_in_step = laps.laps == 1 || laps.apart % splits.abreast == 0;
  return time_of_one(0.5 * size * splits.lag + (is_in_step ? 2 : 15));
}

// An H100 is slow to write many runs side by side that are nearly some multiples of 320 KiB apart.
bool do_runs_alias(const Course& course, const Laps& laps) {
  const u64 length = laps.length * (course.chain > 1 ? laps.laps : 1);
  const double apart = double(length) * course.splits.way_bytes / (320 << 10);
  const auto is_near = [&](double times) { return std::abs(apart - times) < 0.018; };
  constexpr double slow[] = {1, 2, 3, 4, 6};
  return course.runs >= 4 && std::any_of(std::begin(slow), std::end(slow), is_near);
}

}  // namespace

SplitTimes SplitTimes::of(const StridedFill& fill, const Course& course, const Laps& laps,
                          double time) {
  const Splits& splits = course.splits;
  const double planes = double(course.planes);
  const double at_ends = planes * double(splits.at_ends) * ends_of(course, laps);
  const double on_way = planes * double(course.way) * splits.on_way;

  const double slowdown = do_runs_alias(course, laps) ? 1.18 : laps.is_one_wave() ? 1 : 1.035;
  const double writes = fill.memory_time * slowdown;
  // Arithmetic hides memory's other work for as long as memory would be idle.
  const double idle = fill.is_bound_by_memory() ? 0 : std::max(time - writes, 0.0);
  const auto shown = [&](double work) {
    work /= fill.memory_speed;
    return std::max(writes - time, 0.0) + work - 0.72 * std::min(work, idle);
  };

  const double size = double(course.hashes * laps.wave.resident()) / 4608;
  const double runs = planes * double(laps.pieces * laps.rounds * course.runs);
  const double each_run = course.chain > 1 ? 4.8 : 3.2;
  const double lone_runs = planes * double(course.way) * splits.lone_runs;
  // As measured, the runs of the largest tiles cost up to twice as much.
  const double scattering = (each_run * runs + 8 * lone_runs) * std::max(3.7 * size - 2.7, 1.0);
  const double sharing =
      at_ends * time_at_ends(fill, course, laps, size) + on_way * time_on_way(course, laps, size);
  const double in_parts = shown(scattering + fill.split_weight * sharing);
  const bool exist = at_ends + on_way > 0;
  if (!exist || !fill.is_dense() || !tuning.sews_seams) return {exist, in_parts, cannot};
  const double sewing = time_to_launch + 1.14 * double(fill.per_sector) * (at_ends + on_way);
  return {exist, tuning.sews_seams > 1 ? cannot : in_parts, shown(scattering) + sewing};
}

}  // namespace native::gpu
