// `choice` by weights without replacement: each item waits an exponential time with its weight as
// the rate, and the first to arrive are the sample (Efraimidis and Spirakis, 2006).
//
// Whatever the weights, the times have a smooth, falling density. So a count of them by binade
// leaves about twice the sample as candidates, and tells each one's rank nearly. A counting sort by
// that estimate leaves only neighbours to compare.
#pragma once

#include "weights.h"

namespace hashrand {

struct alignas(16) Arrival {
  static constexpr u64 never = ~u64(0);
  static constexpr double time_scale = 0x1p-80;  // keeps the time finite for the least weight
  u64 time, index;  // positive floats sort as their bits do

  static HASHRAND_FN u64 time_of(F64 exponential, F64 weight) {
    const u64 time = (exponential * time_scale / weight).bits();
    return weight > 0 ? time : never;
  }

  friend HASHRAND_FN bool operator<(const Arrival& a, const Arrival& b) {
    return (a.time < b.time) | ((a.time == b.time) & (a.index < b.index));
  }
};

// A place on the course never falls from one arrival to a later one. Its top 12 bits are a bin.
struct Course {
  static constexpr u32 bins = 9 * 256, fraction_bits = 52;
  static constexpr u64 binade = u64(1) << fraction_bits;
  // Denormal times take the first bins, the others follow, and `never` has the last in use.
  static constexpr u32 lift = 128, last_bin = lift + 2048;
  double index_step;

  HASHRAND_FN explicit Course(u64 population) : index_step(1 / double(population + 1)) {}

  HASHRAND_FN u64 place_of(Arrival arrival) const {
    const u64 time = arrival.time;
    if (time >= binade && time != Arrival::never) return time + lift * binade;
    // Unchecked weights can make these times tie in crowds, which their indices spread out.
    const F64 fraction = F64(double(i64(arrival.index + 1))) * F64(index_step);
    if (time == Arrival::never) return (fraction + 1).bits() + (last_bin - 1023) * binade;
    return (fraction + F64(double(i64(time)))).bits() - (1023 + fraction_bits - lift) * binade;
  }

  static HASHRAND_FN u32 bin_of(u64 place) { return u32(place >> fraction_bits); }

  // No later time has a place in this bin or before it.
  static HASHRAND_FN u64 latest_time(u64 bin) {
    return bin >= last_bin ? Arrival::never : (greater(bin, u64(lift)) + 1 - lift) * binade - 1;
  }
};

struct Standings {
  u64 before[Course::bins];  // each bin's count, and then the sum of those before it
  u64 last_bin, candidates;  // the bin that completes the sample, and the arrivals to its end

  // Below `candidates`, for a place in a bin up to the last.
  HASHRAND_FN u64 rough_rank(u64 place) const {
    const u64* const bin = before + Course::bin_of(place);
    return bin[0] + multiply_high(place << (64 - Course::fraction_bits), bin[1] - bin[0]);
  }
};

}  // namespace hashrand
