#include "laps.h"

namespace native::gpu {
namespace {

// It decides whether to sew.
double time_of_splits(const StridedFill& fill, const Course& course, Laps& laps) {
  const Splits& splits = course.splits;
  const auto time_of_one = [&](double lag, u64 abreast) {
    const bool is_out_of_step = laps.laps > 1 && laps.apart % abreast;
    return std::min(5.5 * (lag + (is_out_of_step ? 1.6 : 0.4)), 70.0);
  };
  const bool are_sound =
      splits.sound_unit && (laps.pieces == 1 || laps.length % splits.sound_unit == 0);
  const double ends = course.chain > 1 ? 1 / double(course.chain) + 1 / double(laps.laps)
                                       : double(laps.pieces);
  const double at_ends = are_sound ? 0 : double(splits.at_ends) * ends;
  // Thread blocks drift apart, so only within a band do the parts of a sector surely come close.
  const double near = time_of_one(double(laps.rounds - 1), 1), far = std::max(near, 30.0);
  const double each_end = laps.pieces > 1 ? far : near + (far - near) / double(splits.adjacent);
  const double lag = laps.laps > 1 && laps.apart < splits.abreast ? cannot : splits.lag;
  const double way = double(course.way), on_way = splits.on_way * way;
  const double in_parts = at_ends * each_end + on_way * time_of_one(lag, splits.abreast);
  const double sewn = 13 * (at_ends + on_way) + splits.looked_at * way;
  laps.sews = fill.is_dense() && (sewn < in_parts || course.chain > 1);
  return double(course.planes) * (laps.sews ? sewn : in_parts);
}

// Cuts the way into about so many pieces, for the fewest waves of thread blocks.
Laps split(const StridedFill& fill, const Course& course, const Wave& wave, u64 pieces,
           u64 most_tiles) {
  const u64 length = round_up(ceiling(course.way, pieces), course.unit);
  pieces = ceiling(course.way, length);
  const u64 rounds = ceiling(length + course.slack, course.step), bands = course.planes * pieces;
  const u64 most_laps = std::min(most_tiles / rounds, course.most_laps);
  if (!most_laps || bands >> 30) return {};
  const u64 together = course.keeps_to_piece ? pieces : 1, shared = bands / together;
  const u64 room = round_up(ceiling(shared, most_laps) * together, wave.blocks);
  const u64 laps = ceiling(shared, std::min(shared, room / together));
  const u64 apart = course.chain > 1 ? ceiling(shared, laps) : std::min(shared, room / together);
  Laps own = {length, pieces, rounds, laps, apart, apart * together};

  // Hashing and copying overlap, but less so if they take about as long.
  const double copying =
      course.team.time_to_copy(course.runs) + (course.chain > 1 ? 900 : 100) / double(rounds);
  const double tile_time = course.tile_time + 0.4 * std::max(copying - 0.65 * course.tile_time, 0.0);
  const double band_time = double(rounds) * tile_time + 0.25 * course.team.hashers;
  const double set_ups = std::min(double(course.kinds) + course.unlike * double(laps), double(laps));
  const double each = double(laps) * band_time + double(length) * course.table_time +
                      set_ups * course.set_up_time;
  const double time = double(wave.as_long_as(own.blocks)) * (each + course.team.time_to_start()) +
                      time_of_splits(fill, course, own);
  own.cost = fill.cost_of(time);
  return own;
}

}  // namespace

// The fewest pieces may leave processors idle. Each later try fills the laps of one more.
Laps Laps::of(const StridedFill& fill, const Course& course, u64 shared_bytes) {
  const Team team = course.team;
  // Memory does best with short bands, and arithmetic with few set-ups.
  const u64 most_tiles = hashrand::most_band_tiles / (fill.plan.sampler->is_light ? 4
                                                      : team.is_alone()           ? 1
                                                                                  : 2);
  const u64 reach = std::min(most_tiles * course.step - course.slack, course.longest);
  if (reach < course.unit) return {};
  const Wave wave = team.wave(*fill.queue.context, course.runs, shared_bytes);
  const double good =
      fill.cost_of(1.02 * course.least_time() + double(wave.blocks) * team.time_to_start());
  u64 pieces = ceiling(course.way, reach / course.unit * course.unit);
  Laps best = {};
  for (int tries = 8; tries-- && best.cost > good;) {
    const Laps trial = split(fill, course, wave, pieces, most_tiles);
    if (trial.cost < best.cost) best = trial;
    if (trial.rounds == 1 || course.unit == course.way) break;
    pieces = round_up((pieces + 1) * course.planes, wave.blocks) / course.planes;
  }
  best.cost *= team.slowdown(wave);
  return best;
}

hashrand::Crew Laps::crew(const Course& course) const {
  const Team team = course.team;
  const u64 warps = (team.threads(course.runs) - team.hashers) / 32;
  return {team.hashers, u32(course.hashes), u32(ceiling(course.runs, warps)),
          u32(course.planes * pieces / (blocks / apart)), u32(apart),
          course.chain > 1 ? u32(laps) : 0, sews};
}

}  // namespace native::gpu
