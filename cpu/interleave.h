// The boundary between interleave.cpp and its loops, which are compiled once per instruction set.
#pragma once

#include "isa.h"

namespace native {

// Each writes rows [begin, end) of a matrix of words, with a column for each of `width` streams.
// `out` points at row `begin`.
struct InterleaveLoops {
  using Loop = void (*)(int engine, const void* keys, u64 position, u32 width, u64 begin,
                        u64 end, u32* out);
  Loop streams;  // row r holds word position + r of every key
  Loop items;    // row r holds user word r of the one key's blocks position, position + 1, ...
};

namespace interleave_loops {
extern const InterleaveLoops portable;
#if defined(__x86_64__)
extern const InterleaveLoops avx2;
#endif
}  // namespace interleave_loops

}  // namespace native
