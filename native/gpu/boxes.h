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
  // The part that each axis plays. Sets have a bit for each.
  struct Roles {
    int way;
    bool is_whole;  // a box has all of the way, so a line may go on past it
    u32 of_box, of_runs;
    u64 section, runs = 1;  // for one step along the way: the elements of a run, and the runs
    u32 of_line = 0;
    u64 line = 1, lead = 0;  // a line's length without the way, and the most that one starts late

    bool does_line_go_on() const { return of_line >> way & 1; }
  };

  struct Box {
    Roles roles;
    Team team;
    bool is_alike;  // the next one along the way, in its blocks; else each has a lap of its own
    u64 step, blocks, hashes;
  };

  // In bytes of shared memory. Each thread has a spare cell for the values that are not wanted.
  struct Cells { u64 strides[hashrand::max_axes], spare, buffer_bytes; };

  void search();
  void consider(int way, u32 of_box, bool is_whole);
  bool consider(const Roles& roles, Team team, bool is_alike);
  void weigh(const Box& box);
  Course course(const Box& box) const;
  Cells cells_of(const Box& box) const;
  void describe_axes();
  void choose_lanes();
  void spread_lanes(u64 apart);
  double turns_of_a_store(bool swaps) const;

  const StridedFill& fill_;
  const Chain chain_;
  Box box_ = {};
  Course course_ = {};
  Laps laps_ = {};
  Stores stores_;
  hashrand::Boxes boxes_ = {};  // its axes and lanes
};

}  // namespace native::gpu
