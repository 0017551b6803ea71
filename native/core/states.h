// An array of generators as a draw takes it.
#pragma once

#include "hashrand/advance.h"
#include "plan.h"

namespace native {

// A view of states, less its last axis.
Dims shape_of_generators(const View& states);

// For work that takes `each` positions from every generator.
hashrand::States describe_states(const View& states, u64 each);

// `out` is the result of that work or null, and `counts` is null or stands in for `each`.
hashrand::Advance plan_advance(const Origin& origin, const View* out, const View* counts);

// Contiguous new states: from seeds and what to add to the origin's sequence, or else the children
// of the origin, or of its states, by one index after another. All of them broadcast.
struct NewStates {
  static constexpr int copies = -1;  // an index count, for the origin's states as they are

  Request request;
  int index_count = 0;

  NewStates(const View& out, const View* parents);
  hashrand::Walk walk(const Origin& origin) const;

 private:
  View first_words_;
  Dims parent_strides_;
};

}  // namespace native
