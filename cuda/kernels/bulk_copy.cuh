// Copies from shared to global memory by the copy engine of compute capability 9.0. The two
// must lie alike within a vector.
#pragma once

#include "arguments.h"
#include "block_values.cuh"

#if __CUDA_ARCH__ >= 900
#define HASHRAND_BULK(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define HASHRAND_BULK(...) __trap()
#endif

namespace hashrand {

// The address of dynamic shared memory, which starts a sector.
__device__ __forceinline__ u32 dynamic_cells() {
  extern __shared__ __align__(sector_bytes) u8 sectors[];
  return __cvta_generic_to_shared(sectors);
}

// One lane of the warp. From a lane's number, the compiler cannot tell that it is only one.
__device__ __forceinline__ bool is_elected() {
  u32 is_chosen = 0;
  HASHRAND_BULK("{ .reg .pred p; elect.sync _|p, ~0; selp.u32 %0, 1, 0, p; }" : "=r"(is_chosen) :);
  return is_chosen;
}

__device__ __forceinline__ void start_copy(u32 cell, u64 out, u32 bytes) {
  HASHRAND_BULK("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                :
                : "l"(out), "r"(cell), "r"(bytes));
}

// A thread can wait only for the copies that it has committed.
__device__ __forceinline__ void commit_copies() {
  HASHRAND_BULK("cp.async.bulk.commit_group;" : :);
}

// Less than a vector, by this thread alone.
template <class T> __device__ __forceinline__ void store_few(u32 cell, u64 out, u32 bytes) {
  HASHRAND_UNROLL
  for (u32 done = 0; done < vector_bytes - sizeof(T); done += sizeof(T)) {
    if (done < bytes) store_global(out + done, *shared_at<T>(cell + done));
  }
}

// After it and a barrier, copies read what this thread has written.
__device__ __forceinline__ void show_to_copies() {
  HASHRAND_BULK("fence.proxy.async.shared::cta;" : :);
}

// After it and a barrier, the thread block may write over what this thread has copied.
__device__ __forceinline__ void wait_until_read() {
  HASHRAND_BULK("cp.async.bulk.wait_group.read 0;" : :);
}

// After it and a barrier, stores overwrite what this thread has copied.
__device__ __forceinline__ void finish_copies() {
  HASHRAND_BULK("cp.async.bulk.wait_group 0; fence.proxy.async;" : :);
}

}  // namespace hashrand
