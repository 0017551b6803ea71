// Flat C functions that give one value, for compiled code in other languages.
#pragma once

#include "core/sampler.h"

namespace native {

struct ChildKey {
  u64 key, sequence;
};

// A float64 standard normal, for the caller to scale. There is none if the thread's floating-point
// mode would make that go wrong.
struct BareNormal {
  double value, exists;  // of one type, which LLVM returns as C++ does on every processor
};

struct ValueFunctions {
  // The bits of the value at a position, or of an invalid one. `parameters` are Parameters.
  using Value = u64 (*)(u64 key, u32 sequence, int engine, u64 position, const void* parameters);

  const Value* of_samplers;  // in the catalogue's order
  ChildKey (*child)(u64 key, u32 sequence, int engine, u64 index);
  BareNormal (*bare_normal)(u64 key, u32 sequence, int engine, u64 position);
};

namespace portable {
extern const ValueFunctions values;
}
#if defined(__x86_64__)
namespace avx2 {
extern const ValueFunctions values;
}
#endif

}  // namespace native
