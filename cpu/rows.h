// The boundary between rows.cpp and the samplers of rows, which are compiled per instruction set.
#pragma once

#include "isa.h"

namespace native {

// Both functions take rows [begin, end) of a RowWalk.
struct RowSampler {
  const char* name;    // its C++ type
  const char* header;  // the path of the header that lists it
  void (*fill)(int engine, const void* rows, u64 begin, u64 end);
  const char* (*find_fault)(const void* rows, u64 begin, u64 end);
};

struct RowCatalogue {
  const RowSampler* samplers;
  int count;
  void (*factor)(const void* job, bool wide);
};

namespace row_catalogues {
extern const RowCatalogue portable;
#if defined(__x86_64__)
extern const RowCatalogue avx2;
#endif
}  // namespace row_catalogues

}  // namespace native
