// The cut of a strided layout for fill_boxes. See cuts.h.
#pragma once

#include "laps.h"

namespace native::gpu {

class BoxCut {
 public:
  double cost = cannot;

  explicit BoxCut(const StridedFill& fill);
  RelayLaunch described() const;

 private:
  // A box may have only so much of a line's slowest axis, or of one that picks its lines.
  struct Part { int axis = -1; u64 extent = 0; };

  // The part that each axis plays. Sets have a bit for each.
  struct Roles {
    int way;
    bool is_whole;  // a box has all of the way, so a line may go on past it
    Part part;
    u32 of_box, of_runs;
    u64 section, runs = 1;  // for one step along the way: the elements of a run, and the runs
    u32 of_line = 0;
    u64 line = 1, lead = 0;  // a line's length without the way, and the most that one starts late

    bool does_line_go_on() const { return of_line >> way & 1; }
  };

  enum Gait {
    alike,    // the next box along the way lies as this one does in its blocks
    unlike,   // so each has a lap of its own
    chained,  // alike from band to band too: see Boxes::chain
  };

  struct Box {
    Roles roles;
    Team team;
    Gait gait;
    u64 step, slack, blocks, hashes;
  };

  // In bytes of shared memory. Each thread has a spare cell for the values that are not wanted.
  struct Cells { u64 strides[hashrand::max_axes], spare, buffer_bytes, bytes; };

  void search(u64 abreast);
  void consider_abreast(int way, u32 of_box, bool is_whole, u64 abreast);
  bool repays_more_search() const;
  void consider_parts(int way, u32 of_box, bool is_whole, int axis);
  void consider(int way, u32 of_box, bool is_whole, Part part);
  bool consider(const Roles& roles, Team team, Gait gait);
  u64 extent(const Roles& roles, int axis) const;
  u64 planes_in_a_row(const Roles& roles) const;
  bool are_ways_aligned(const Roles& roles) const;
  void weigh(const Box& box);
  Course course(const Box& box) const;
  Axes axes_of_planes(const Roles& roles) const;
  Splits splits_of(const Roles& roles) const;
  Cells cells_of(const Box& box) const;
  void describe_axes();
  void choose_lanes();
  void spread_lanes(u64 apart);

  const StridedFill& fill_;
  const Axes chain_;
  Box box_ = {};
  Course course_ = {};
  Laps laps_ = {};
  Stores likely_stores_;
  hashrand::Boxes boxes_ = {};  // its axes and lanes
};

}  // namespace native::gpu
