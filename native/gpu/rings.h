// The cut of a strided layout for fill_rings. See cuts.h.
#pragma once

#include <optional>

#include "laps.h"

namespace native::gpu {

class RingCut {
 public:
  double cost = cannot;

  explicit RingCut(const StridedFill& fill);
  RelayLaunch described() const;

 private:
  // The part that each axis plays. Sets have a bit for each.
  struct Roles {
    u32 of_columns = 0, of_rows = 0;
    u64 columns = 1, group = 1, rows = 1, layer_rows = 1;
    double column_bytes = 0;  // from one to the next, on average
    u64 delay = 0;
    bool are_runs_aligned = false;  // with sectors, from a plane's first row to its last
    u64 to_next = 0, cycle = 0;     // as in Rings, if a run is followed by another of its plane
    u64 to_next_cycle = 0;          // in memory, or 0 if that is in another plane
    bool do_lanes_go_along = false;
    Stores stores;  // as guessed
  };

  // How a plane's rows are shared out. A tile hashes `overlap` more than its own.
  struct Rows {
    u64 down, own, last, overlap;
    bool wraps;     // the last tile's overlap too
    bool has_ends;  // within sectors

    u64 hashed() const { return own + overlap; }
  };

  struct Tile {
    Roles roles;
    u64 blocks;  // of each row
    Rows rows;
    Course course;
    Laps laps;
    u64 phases, turns, loops, pitch;
  };

  // In runs, from the first of a band.
  struct Margins { u64 early, reached; };

  void consider(Roles roles, u32 shared_axes);
  void consider(const Roles& roles, Team team, u64 blocks);
  void consider(const Roles& roles, Team team, u64 blocks, const Rows& rows);
  std::optional<Rows> share_rows(const Roles& roles, u64 most, u64 whole, bool may_overlap) const;
  u64 period(const Roles& roles, const Rows& rows) const;
  static Splits splits_of(const Roles& roles, const Rows& rows, u64 step);
  u64 bytes_of_targets(u64 columns) const;
  static Margins margins(const Tile& tile);
  static bool close_ring(Tile& tile);
  static u64 ring_bytes(const Tile& tile);
  u64 runs_at(const Tile& tile) const;
  u64 shared_bytes(const Tile& tile) const;
  Axes sorted_axes() const;
  void describe_axes();
  void choose_lanes();

  const StridedFill& fill_;
  const Axes chain_;
  Tile tile_ = {};
  hashrand::Rings rings_ = {};  // its axes
};

}  // namespace native::gpu
