#include "laps.h"

namespace native::gpu {
namespace {

// Cuts the way into about so many bands, and gives them to as many of `most_blocks` as it can.
Laps split(const Course& course, const Wave& wave, u64 pieces, u64 most_blocks) {
  const u64 rounds = ceiling(ceiling(course.way, pieces) + course.slack, course.step);
  if (rounds > course.most_tiles) return {};
  const u64 length = rounds * course.step - course.slack;
  const u64 of_layer = course.planes / course.layers * ceiling(course.way, length);
  const u64 fewest = round_up(ceiling(course.layers, course.most_tiles / rounds), course.period);
  const u64 widest = most_blocks / of_layer / course.period * course.period;
  const u64 apart = std::min(std::max(fewest, widest), course.layers);
  const u64 laps = ceiling(course.layers, apart), blocks = apart * of_layer;

  // Thread blocks that share a processor end unevenly, and the more so the longer they run.
  const double each = double(laps) * (double(rounds) * course.tile_time + course.band_time);
  const double idle = wave.blocks > wave.processors ? double(wave.blocks) * each / 24 : 0;
  const double time = double(wave.as_long_as(blocks)) * (each + course.block_time) + idle;
  return {length, rounds, apart, laps, blocks, time};
}

}  // namespace

// The fewest thread blocks may leave processors idle, and so may whole planes or whole layers.
Laps Laps::of(const Course& course, const Wave& wave) {
  const u64 tiles = course.planes * ceiling(course.way, course.step);
  const u64 usual = wave.blocks > wave.processors ? course.most_tiles / 2 : course.most_tiles;
  const u64 fewest_waves = ceiling(tiles, usual * wave.blocks);
  const u64 fewest_pieces = ceiling(course.way, course.most_tiles * course.step - course.slack);
  const u64 kinds = course.planes / course.layers * std::min(course.period, course.layers);
  Laps best = {};
  for (u64 waves = fewest_waves; waves < fewest_waves + 5; ++waves) {
    const u64 blocks = waves * wave.blocks;
    const double good = 1.02 * course.least_time() + double(blocks) * course.block_time;
    const u64 fewest = std::max(blocks / course.planes, fewest_pieces), most = blocks / kinds;
    for (const u64 pieces : {fewest, most, most / 2, fewest + 1, most / 3, fewest + 2}) {
      if (best.time < good) return best;
      if (pieces < fewest || (pieces > fewest && course.layers == 1)) continue;
      const Laps trial = split(course, wave, pieces, blocks);
      if (trial.time < best.time) best = trial;
    }
  }
  return best;
}

}  // namespace native::gpu
