// The boundary between the Python module and the code that is compiled once per instruction set.
// Each set has its own copy of namespace hashrand, so its structs cross as void pointers.
#pragma once

namespace native {

using u32 = unsigned int;
using u64 = unsigned long long;

inline constexpr int max_prepared_size = 512;

struct Sampler {
  const char* name;    // its C++ type
  const char* header;  // the path of the header that lists it
  int parameter_count;
  int prepared_size;
  int values_per_block;  // 0 unless it is a per-block sampler
  bool has_table;
  // Checks constant parameters and builds the sampler. Returns a fault or nullptr.
  const char* (*prepare)(const void* parameters, void* prepared);
  const void* loops;
};

struct Isa {
  const Sampler* samplers;
  int sampler_count;
  // Elements [begin, end) of a walk. With no `prepared` sampler, each element builds its own.
  void (*fill)(const Sampler&, int engine, const void* walk, const void* prepared, u64 begin,
               u64 end);
  const char* (*find_fault)(const Sampler&, const void* walk, u64 begin, u64 end);
  // Blocks n, n + 1, ..., with `count` rounded up to a multiple of 16.
  void (*hash)(int engine, const void* key, u64 n, u32 domain, u32 count, void* out);
};

extern const Isa portable;
#if defined(__x86_64__)
extern const Isa avx2;

// The AVX2 code hands Philox to this `hash_run` where the processor allows.
extern bool use_avx512;
void philox_avx512(const void* key, u64 n, u32 domain, u32 count, void* out,
                   const void* destination);
#endif

}  // namespace native
