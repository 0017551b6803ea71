// The draws of cuda/hashrand/draws, as jobs for a queue. Their arrays are resident and not empty.
#pragma once

#include "kernels/draw_arguments.h"
#include "states.h"

namespace native {

// `options` are the temperature, top_k, top_p and min_p, which broadcast to `out`.
hashrand::Categorical plan_categorical(const View& items, int axis, bool holds_weights,
                                       const Argument* options, const Origin& origin,
                                       const View& out);

// Dropout with chance `p`, or else stochastic rounding.
hashrand::Map plan_map(const View& x, double p, const Origin& origin, const View& out);

// Of `numbers`, or if that is null of start, start + step, ... in C order. The keys are the first
// words of `keys`.
hashrand::Ordering plan_ordering(const Origin& keys, u64 length, u64 start, u64 step,
                                 const View* numbers, const View& out);

struct SobolKind {
  Storage dtype;
  bool is_normal, is_scrambled;
};

}  // namespace native
