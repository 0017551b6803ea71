// The cut of a strided layout for fill_boxes. See cuts.h.
#pragma once

#include "laps.h"

namespace native::gpu {

class BoxCut {
 public:
  double cost = cannot;

  explicit BoxCut(const StridedFill& fill);
  void launch(const StridedFill& fill) const;

 private:
  // The part that each axis plays. Sets have a bit for each.
  struct Roles {
    int way;
    u32 of_box, of_runs;
    u64 section, runs = 1;  // for one step along the way: the elements of a run, and the runs
    u32 of_line = 0;
    u64 line = 1, lead = 0;  // a line's length without the way, and the most that one starts late
    int of_laps = -1, of_repeats = -1;  // the longest axis that picks a plane, and a run
  };

  struct Box {
    Roles roles;
    u32 threads, slots;
    u64 step, blocks, hashes;
    u64 kinds_abreast, passes, repeats;
  };

  // In bytes of shared memory. Each thread has a spare cell for the values that are not wanted.
  struct Cells { u64 strides[hashrand::max_axes], spare, buffer_bytes; };

  void consider(int way, u32 of_box);
  void consider(const Roles& roles, u32 threads, u32 slots);
  Course course(const Box& box) const;
  double share_copies(Box& box) const;
  Cells cells_of(const Box& box) const;
  void describe_axes(hashrand::Boxes& boxes) const;
  void describe_lanes(hashrand::Boxes& boxes) const;

  const StridedFill& fill_;
  const Chain chain_;
  Box box_ = {};
};

}  // namespace native::gpu
