// Counts the words that a table in shared memory transforms otherwise than the plain one.
#include <hashrand/samplers/standard.h>
#include <kernels/shared_lookup.cuh>

using namespace hashrand;

template <class S> __device__ void compare(u32* rare_and_wrong) {
  const auto shared = SharedLookup<typename S::Table>::load();
  const u64 step = u64(gridDim.x) * blockDim.x;
  for (u64 word = blockIdx.x * blockDim.x + threadIdx.x; word >> 32 == 0; word += step) {
    const F32 found = S().common(u32(word), shared);
    const F32 expected = S().common(u32(word), Lookup<typename S::Table>());
    const bool is_rare = S().is_rare(u32(word));
    if (is_rare) atomicAdd(rare_and_wrong, 1);
    const bool is_wrong = is_rare ? found == found : found.bits() != expected.bits();
    if (is_wrong) atomicAdd(rare_and_wrong + 1, 1);
  }
}

extern "C" __global__ void normal(u32* counts) { compare<StandardNormal<F32>>(counts); }
extern "C" __global__ void exponential(u32* counts) { compare<StandardExponential<F32>>(counts); }
