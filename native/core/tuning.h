// Settings that tests change, to reach at a small size what is otherwise rare or huge.
#pragma once

#include "kernels/arguments.h"
#include "sampler.h"

namespace native {

#define HASHRAND_TUNING(X)                                                                         \
  X(sort_mask_0, ~0u) /* bits of the sort keys to keep; fewer make keys crowd and tie */           \
  X(sort_mask_1, ~0u)                                                                              \
  X(sort_mask_2, ~0u)                                                                              \
  X(sort_mask_3, ~0u)                                                                              \
  X(max_ways, hashrand::max_ways)                                                                  \
  X(max_narrow_length, u64(1) << 32) /* up to here a sort's index has 32 bits */                   \
  X(swap_window, 32 << 20) /* bytes of a choice's table to work on at once, within the cache */    \
  X(block_threads, 0)                /* with block_rounds, the shape of every fill_blocks */       \
  X(block_rounds, 0)                                                                               \
  X(least_tiled, 1 << 21)            /* fewer elements would not repay cutting them into tiles */  \
  X(strided_kernel, 0)               /* a KernelChoice of gpu/strided.h */                         \
  X(hashers, 0)                      /* of a thread block of bands, rings or boxes */              \
  X(sews_seams, 1)                   /* 0 never, 1 where it costs less, 2 wherever it can */       \
  X(processors, 0)                   /* that tiled fills count on; fewer make longer bands */      \
  X(last_relay, 0)                   /* to read: its kind in 2 bits, then its geometry */          \
  X(tiles_per_try, 128)              /* that a GPU fills while the host weighs one cut */          \
  X(row_threads, 0)                  /* that share a long row: 1, or whole warps */                \
  X(max_plain_factor, 32)            /* a larger matrix is factored a panel at a time */           \
  X(rounds_blocks_up, 1) /* a pool's rounding would hide an overrun from a sanitizer */            \
  X(uses_context_events, 1) /* 0 never, 1 in a program of one thread, 2 always */                  \
  X(gates_draws, 1)         /* likewise; a lazy read has no such need */                           \
  X(unsettled_bytes, 32 << 20) /* of one size, that a pool may set aside rather than wait */       \
  X(allocations_left, ~u64(0)) /* of scratch memory, before a device pretends to be full */

struct Tuning {
#define HASHRAND_SETTING(name, value) u64 name = value;
  HASHRAND_TUNING(HASHRAND_SETTING)

  bool allows_allocation() { return allocations_left && allocations_left--; }

  hashrand::Block sort_mask() const {
    return {{u32(sort_mask_0), u32(sort_mask_1), u32(sort_mask_2), u32(sort_mask_3)}};
  }
};

inline Tuning tuning;

}  // namespace native
