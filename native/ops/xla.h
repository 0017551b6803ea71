// Runs the pure functions of a key inside a program that XLA has compiled.
#pragma once

#include "core/embedder.h"
#include "core/xla.h"

namespace native {

// The arguments are the key and then the arrays. The one attribute is a text: the function's name,
// the engine's number, and for each value a letter and a number of 64 bits, with spaces between.
//   f, u, i   the bits of a real, a non-negative integer or a negative one
//   a         the next array
//   w         the next array, whose last axis is the two words of a value with that Storage
// Returns XLA's error, or null.
void* handle_xla_call(xla::CallFrame& frame, bool on_gpu, const Embedder& embedder);

}  // namespace native
