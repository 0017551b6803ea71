#include "laps.h"

#include <numeric>

namespace native::gpu {
namespace {

double time_of_a_block(const StridedFill& fill, const Course& course, const Laps& own) {
  const Team team = course.team;
  const double laps = double(own.laps), rounds = double(own.rounds);
  // Hashing and copying overlap, but less so if they take about as long.
  const double copying = team.time_to_copy(course.runs) + 650 / rounds;
  const double hashing = course.tile_time();
  const double tile = hashing + 0.28 * std::max(copying - 0.53 * hashing, 0.0);
  const double unlike = course.crossings.set_ups(own.laps, own.apart, fill.per_block);
  const double set_ups = std::min(double(course.kinds) + unlike, laps);
  return team.time_to_start() + double(own.length) * course.table_time +
         set_ups * course.set_up_time + laps * rounds * tile;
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
  const u64 most_apart = std::min(shared, room / together), laps = ceiling(shared, most_apart);
  const u64 apart = course.chain > 1 ? ceiling(shared, laps) : most_apart;
  Laps best = {length, pieces, rounds, laps, apart, apart * together, wave};
  best.weigh(fill, course);
  if (!course.splits.at_ends || course.chain > 1 || !best.is_one_wave()) return best;
  // A few processors may idle, if the others then meet their neighbours' bands at the same time.
  for (const u64 unit : {pieces * course.splits.period, pieces}) {
    Laps even = best;
    even.blocks = even.apart = apart / unit * unit;
    if (even.apart == apart || even.apart == best.apart || 10 * even.apart < 9 * apart) continue;
    if ((even.laps = ceiling(shared, even.apart)) > most_laps) continue;
    even.weigh(fill, course);
    if (even.cost < best.cost) best = even;
  }
  return best;
}

}  // namespace

double Crossings::set_ups(u64 laps, u64 apart, u64 leads) const {
  if (period == rows) return 0;
  const double mean = double(length * laps) * (1 / double(period) - 1 / double(rows));
  if (down <= hashrand::Rings::most_places) {
    return std::min(mean, double(down / std::gcd(down, apart) * leads));
  }
  // Its bands may keep time with the period. Either end of a crossing may be the worst to start at.
  const u64 jump = apart % down * step % period;
  u64 most = 0;
  for (u64 past : {u64(0), length - 1}) {
    u64 count = 0;
    for (u64 lap = 0; lap < laps; ++lap, past += jump - (past + jump < period ? 0 : period)) {
      count += past < length;
    }
    most = std::max(most, count);
  }
  return std::max(mean, double(most - 1));
}

void Laps::weigh(const StridedFill& fill, const Course& course) {
  const double each = time_of_a_block(fill, course, *this) * course.team.slowdown(wave);
  const double time = double(wave.as_long_as(blocks)) * each;
  const SplitTimes splits = SplitTimes::of(fill, course, *this, time);
  sews = splits.sewn < splits.in_parts;
  // Thread blocks that share no sector need not keep in step, unless memory holds them up.
  is_paced = is_one_wave() && ((splits.exist && !sews) || time < 1.1 * fill.memory_time);
  cost = fill.cost_of(time + std::min(splits.sewn, splits.in_parts));
}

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
  const double least = course.least_time() + double(wave.blocks) * team.time_to_start();
  const double good =
      fill.cost_of(std::max(1.02 * team.slowdown(wave) * least, 1.01 * fill.memory_time));
  u64 pieces = ceiling(course.way, reach / course.unit * course.unit);
  Laps best = {};
  for (int tries = 8; tries-- && best.cost > good;) {
    const Laps trial = split(fill, course, wave, pieces, most_tiles);
    if (trial.cost < best.cost) best = trial;
    if (trial.rounds == 1 || course.unit == course.way) break;
    pieces = round_up((pieces + 1) * course.planes, wave.blocks) / course.planes;
  }
  return best;
}

hashrand::Crew Laps::crew(const Course& course) const {
  const Team team = course.team;
  const u64 warps = (team.threads(course.runs) - team.hashers) / 32;
  const u64 side_by_side = is_paced ? ceiling(blocks, wave.processors) : 0;
  const double cycles = 1.08 * team.time_to_hash(course.hashes) * double(side_by_side);
  return {team.hashers, u32(course.hashes), u32(ceiling(course.runs, warps)),
          u32(course.planes * pieces / (blocks / apart)), u32(apart),
          course.chain > 1 ? u32(laps) : 0, sews ? hashrand::sector_bytes - 1 : 0, u32(cycles)};
}

hashrand::Seams Laps::seams(const StridedFill& fill, u64 period, u64 each) const {
  if (!sews) return {};
  const u64 in_period = ceiling(period, each);
  return {fill.walk.count / period * in_period + 1, period, each, any_divisor(in_period)};
}

hashrand::Pieces Laps::in_elements(const Course& course, u64 section) const {
  const u64 last = course.way - (pieces - 1) * length;
  return {course.way * section, u32(length * section), u32(last * section), any_divisor(pieces)};
}

}  // namespace native::gpu
