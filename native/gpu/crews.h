// The thread blocks that fill_bands, fill_rings and fill_boxes may have.
#pragma once

#include "core/tuning.h"
#include "cuts.h"
#include "strided.h"

namespace native::gpu {

// Times are in hashes.
struct Team {
  // The likeliest come first, since a low cost cuts the search for the others short.
  static constexpr u32 sizes[] = {768, 384, 640, 512, 256};

  u32 hashers, slots;

  u64 hashes() const { return hashers * slots; }

  // It then has room for runs twice as long, but its processor idles while it starts and ends.
  bool is_alone() const { return 2 * hashers > hashrand::Crew::most_hashers; }
  u64 room(const Context& context) const { return room_for_cells(context, is_alone() ? 1 : 2); }

  u64 most_runs() const { return is_alone() ? hashrand::Crew::most_copiers : hashers / 160 * 32; }
  u32 threads(u64 runs) const { return u32(hashers + std::min(32 * runs, most_runs())); }

  // As expected of a kernel that has a table.
  Wave wave(const Context& context, u64 runs, u64 shared_bytes) const {
    const u64 with_room = context.shared_bytes / (shared_bytes + static_shared_bytes);
    const u64 most = hashrand::Crew::most_threads / threads(runs);
    return Wave::of(context, std::clamp<u64>(with_room, 1, most));
  }

  // Fewer warps on a processor hide less of each other's waits. A slow engine, which has one slot,
  // leaves less to gain over other kernels.
  double slowdown(const Wave& wave) const {
    const double idle = 1 - double(wave.resident() * hashers) / hashrand::Crew::most_hashers;
    return (is_alone() ? 1.005 : 1.02) + 0.135 * idle + (slots > 1 ? 0 : 0.18);
  }

  // A warp skips a last slot that it has no use for, but then waits for the others. To hand over a
  // tile takes a part of a hash, and a smaller one of a slow engine's, which has one slot.
  double time_to_hand_over() const { return (slots > 1 ? 0.62 : 0.05) * hashers; }
  double time_to_hash(u64 count) const {
    const double busy = double(round_up(count, 32));
    return busy + std::min(1.1 / slots, 1.0) * (double(hashes()) - busy) + time_to_hand_over();
  }

  // From the end of a tile until the warps that copy have started on all of its runs.
  double time_to_copy(u64 runs) const {
    const u64 each = ceiling(32 * runs, threads(runs) - hashers);
    return (slots > 1) * (1100 + 42 * double(each)) * hashers / hashrand::Crew::most_hashers;
  }

  double time_to_start() const { return double(hashes()) * (is_alone() ? 1.5 : 0.7); }
};

inline u32 most_slots(const StridedFill& fill) {
  if (!fill.is_longest()) return fill.slots() * 5 / 4;
  const bool has_room_for_eight = fill.slots() == 4 && fill.per_block == 4;
  return has_room_for_eight ? 8 : fill.slots() * 7 / 4;
}

template <class Visit> void for_each_team(const StridedFill& fill, Visit visit) {
  const bool is_long = fill.walk.count >= 16 * tuning.least_tiled;
  for (const u32 hashers : Team::sizes) {
    if (fill.hashers && hashers != fill.hashers) continue;
    for (u32 slots = most_slots(fill); slots >= fill.slots(); --slots) {
      if (const Team team = {hashers, slots}; is_long || !team.is_alone()) visit(team);
    }
  }
}

}  // namespace native::gpu
