// The cheapest cut for fill_bands, fill_rings or fill_boxes. See cuts.h.
#pragma once

#include <memory>

#include "cuts.h"

namespace native::gpu {

// The search can take as long as a fill, so a thread remembers the results of its last few. Costs
// are a few hundredths out, so the next cheapest cuts of a long fill that recurs are timed too.
class RelayCut {
 public:
  double cost = cannot;

  explicit RelayCut(const StridedFill& fill);
  void launch() const;

  struct Answer;

 private:
  const StridedFill fill_;
  std::shared_ptr<Answer> answer_;
};

}  // namespace native::gpu
