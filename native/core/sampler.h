// A sampler's entry in the catalogue. Code that is compiled per instruction set reads this file,
// and has its own copy of namespace hashrand, so that namespace's structs cross as void pointers.
#pragma once

namespace native {

using u32 = unsigned int;
using u64 = unsigned long long;
using i64 = long long;

inline constexpr int max_prepared_size = 512;

// As hashrand::Fault.
struct Fault {
  const char* text = nullptr;
  bool is_overflow = false;
  i64 column = -1;
};

struct Sampler {
  enum Form { per_block, per_position, self_addressed, per_row };  // see sampler.h and row.h

  const char* name;    // its C++ type, which stored lazy arrays hold
  const char* header;  // the path of the header that lists it
  Form form;
  int parameter_count;
  const void* loops;  // for the CPU

  // Per row: as hashrand::Tiling.
  struct { const char* kernel; u64 shortest, longest; } tiling = {nullptr, 1, 0};

  // Otherwise: checks constant parameters and, if they are good, builds the sampler.
  Fault (*prepare)(const void* parameters, void* prepared) = nullptr;
  int prepared_size = 0;

  // Per block.
  int values_per_block = 0;
  bool is_light = false;
  bool (*is_standard)(const void* prepared) = nullptr;
};

}  // namespace native
