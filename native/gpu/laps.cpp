#include "laps.h"

namespace native::gpu {
namespace {

Laps split(const Course& course, u64 most_blocks) {
  const auto& [planes, way, step, slack, layers, period, most_tiles] = course;
  const u64 pieces = std::max(most_blocks / planes, ceiling(way, most_tiles * step - slack));
  const u64 rounds = ceiling(ceiling(way, pieces) + slack, step);
  const u64 length = rounds * step - slack, bands = planes * ceiling(way, length);
  if (planes == 1 || bands <= most_blocks) return {length, rounds, layers, 1, bands};

  const u64 of_layer = bands / layers;
  const u64 widest = std::max<u64>(most_blocks / of_layer / period, 1) * period;
  const u64 laps = std::min(ceiling(layers, widest), most_tiles / rounds);
  const u64 apart = std::min(round_up(ceiling(layers, laps), period), layers);
  return {length, rounds, apart, ceiling(layers, apart), apart * of_layer};
}

}  // namespace

// The fewest thread blocks may leave processors idle, and the longer they run, the more unevenly
// they end.
Laps Laps::of(const Course& course, const Wave& wave) {
  const u64 tiles = course.planes * ceiling(course.way, course.step);
  const u64 fewest = ceiling(tiles, course.most_tiles / 2 * wave.blocks);
  Laps best = {};
  for (u64 waves = fewest; waves < fewest + 5; ++waves) {
    Laps trial = split(course, waves * wave.blocks);
    const u64 rounds = trial.laps * trial.rounds;
    trial.rounds_in_all = wave.as_long_as(trial.blocks) * (rounds + 1) + wave.blocks * rounds / 24;
    if (trial.rounds_in_all < best.rounds_in_all) best = trial;
  }
  return best;
}

}  // namespace native::gpu
