#include "splits.h"

#include "laps.h"

namespace native::gpu {
namespace {

constexpr double h100_speed = 3.35e12 / 132;  // of memory, for each processor
constexpr double h100_memory_time = 0.94;     // for the bytes of a hash, if no sector is split
constexpr double time_to_launch = 7e5;

// Of a tile whose copies come soon enough after its neighbour's, if both keep the same pace.
constexpr u64 most_hashes_in_step = 4200;

// On an H100, if its parts are so many of the largest tiles apart.
double time_of_one(double lag) { return std::min(8 * lag, 115.0); }

// For each run of a plane.
double ends_of(const Course& course, const Laps& laps) {
  if (course.chain > 1) return 1 / double(course.chain);
  const u64 unit = course.splits.sound_unit;
  return unit && (laps.pieces == 1 || laps.length % unit == 0) ? 0 : double(laps.pieces);
}

// The share of bands after which kinds change otherwise than before.
double unevenness(const StridedFill& fill, const Course& course, const Laps& laps) {
  const Splits& splits = course.splits;
  const u64 jump = splits.plane_stride - laps.pieces * laps.length * splits.way_stride;
  const bool jumps = course.planes > 1 && jump & (fill.per_block - 1) && laps.apart % laps.pieces;
  return (splits.uneven + jumps) / double(laps.pieces);
}

// Of memory, for each end of a band. A round takes `size` of the time of the largest tile.
double time_at_ends(const StridedFill& fill, const Course& course, const Laps& laps, double size) {
  const double lag = size * double(laps.rounds + 1);
  const double drift = 0.3 * size * double(laps.laps * laps.rounds) *
                       (course.chain > 1 ? 1 : unevenness(fill, course, laps));
  const double beyond = std::max(double(course.hashes) / most_hashes_in_step - 1, 0.0);
  const double near = time_of_one(lag), far = time_of_one(lag + drift + 25 * beyond);
  return laps.pieces > 1 ? far : near + (far - near) / double(course.splits.adjacent);
}

// While arithmetic sets their pace, neighbours that take a tile at a time stay in step, and the
// ends of their bands cost next to nothing. Once memory holds them up, they drift apart for good.
bool stays_in_step(const StridedFill& fill, const Course& course, const Laps& laps, double ends,
                   double pace) {
  const double share = ends * double(fill.per_block) / double(fill.walk.count);
  if (laps.rounds > 1 || course.chain > 1 || course.hashes > most_hashes_in_step) return false;
  if (!course.team.is_alone() || fill.is_bound_by_memory()) return false;
  return unevenness(fill, course, laps) < 0.015 && share < 0.012 && pace > 0.97 + 9 * share;
}

double time_on_way(const Course& course, const Laps& laps, double size) {
  const Splits& splits = course.splits;
  if (laps.laps > 1 && laps.apart < splits.abreast) return time_of_one(cannot);
  const bool is_in_step = laps.laps == 1 || laps.apart % splits.abreast == 0;
  return time_of_one(1.4 * size * splits.lag + (is_in_step ? 1 : 15));
}

}  // namespace

SplitTimes SplitTimes::of(const StridedFill& fill, const Course& course, const Laps& laps,
                          double time) {
  const double planes = double(course.planes);
  const double at_ends = planes * double(course.splits.at_ends) * ends_of(course, laps);
  const double on_way = planes * double(course.way) * course.splits.on_way;

  const Context& context = *fill.queue.context;
  const double speed = std::max(context.memory_speed / context.processors / h100_speed, 1.0);
  const double writes = h100_memory_time * double(fill.walk.count / fill.per_block) / speed;
  // Arithmetic hides memory's other work for as long as memory would be idle.
  const double idle = fill.is_bound_by_memory() ? 0 : std::max(time - writes, 0.0);
  const auto shown = [&](double work) {
    return work / speed - 0.95 * std::min(work / speed, idle);
  };

  const double size = double(course.hashes) / (6 * course.team.hashers);
  const double runs = planes * double(laps.pieces * laps.rounds * course.runs);
  const double scattering = 2 * runs + 6 * planes * double(course.way) * course.splits.lone_runs;
  const bool is_in_step = stays_in_step(fill, course, laps, at_ends / speed, time / writes);
  const double each_end = is_in_step ? 2 : time_at_ends(fill, course, laps, size);
  const double in_parts =
      shown(scattering + at_ends * each_end + on_way * time_on_way(course, laps, size));
  if (at_ends + on_way == 0 || !fill.is_dense() || !tuning.sews_seams) return {in_parts, cannot};
  const double sewing = time_to_launch + double(fill.per_sector) * (at_ends + on_way);
  return {tuning.sews_seams > 1 ? cannot : in_parts, shown(scattering) + sewing};
}

}  // namespace native::gpu
