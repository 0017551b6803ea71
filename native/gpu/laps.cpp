#include "laps.h"

namespace native::gpu {
namespace {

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
  const u64 apart = std::min(shared, room / together), laps = ceiling(shared, apart);

  const double each = double(laps) * (double(rounds) * course.tile_time + course.band_time) +
                      double(std::min(laps, course.kinds)) * course.set_up_time;
  // Thread blocks that share a processor end unevenly, and the more so the longer they run.
  const double idle = wave.blocks > wave.processors ? double(wave.blocks) * each / 24 : 0;
  const double time =
      double(wave.as_long_as(apart * together)) * (each + course.team.time_to_start()) + idle;
  return {length, pieces, rounds, laps, apart * together, fill.cost_of(time)};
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
    if (trial.rounds == 1) break;
    pieces = round_up((pieces + 1) * course.planes, wave.blocks) / course.planes;
  }
  best.cost *= team.slowdown(wave);
  return best;
}

hashrand::Crew Laps::crew(const Course& course) const {
  const Team team = course.team;
  const u64 warps = (team.threads(course.runs) - team.hashers) / 32;
  const u64 together = course.keeps_to_piece ? pieces : 1;
  return {team.hashers, u32(course.hashes), u32(ceiling(course.runs, warps)),
          u32(course.planes * pieces / together), u32(blocks / together)};
}

}  // namespace native::gpu
