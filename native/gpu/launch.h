// Chooses a plan's kernel and geometry, and runs it.
#pragma once

#include "context.h"

namespace native::gpu {

inline constexpr u32 usual_threads = 256;
inline constexpr u64 small_walk = 1 << 19;  // below it, no kernel is compiled for the layout

constexpr u64 ceiling(u64 numerator, u64 denominator) {
  return (numerator + denominator - 1) / denominator;
}

constexpr u64 round_up(u64 number, u64 unit) { return ceiling(number, unit) * unit; }

// For a kernel whose threads stride over `count` items.
inline u32 striding_blocks(const Context& context, u64 count) {
  return u32(std::min<u64>(ceiling(count, usual_threads), 128 * context.processors));
}

struct Choice {
  Kernel kernel;
  u64 blocks;
  u32 threads = usual_threads, rounds = 0;
};

Choice check_of_elements(const Plan& plan, const Context& context);

// For samplers of rows; in rows.cpp.
Choice by_rows(const Plan& plan, int engine, const Context& context);
Choice check_of_rows(const Plan& plan, const Context& context);

// `argument` is one of cuda/kernels/arguments.h.
void launch(Handle function, u64 blocks, u32 threads, const void* argument, CudaStream cuda_stream,
            u32 shared_bytes = 0);

// What a kernel may assume of the plan's walk.
kernels::Layout layout_of(const Plan& plan);
kernels::Storages storages_of(const Plan& plan);

// The choice is right for any origin of that engine and any pointers, and fastest for these.
Choice choose(const Plan& plan, const Origin& origin, const Pointers& pointers,
              const Context& context);

// Makes that choice the plan's, and loads its kernel.
void choose_kernel(Plan& plan, const Origin& origin, const Pointers& pointers, Context& context,
                   const Embedder& embedder);

// One launch and nothing else: it neither compiles, allocates nor waits.
void run(const Plan& plan, const Origin& origin, const Pointers& pointers, CudaStream cuda_stream);

}  // namespace native::gpu
