// `samples` 64-bit draws for each item, from any of the five generators.
#include <hashrand.h>

// A sample of every item is one row of `out`, so that neighbouring threads write side by side.
template <class Rng>
__global__ void draw_table(hashrand::Reservation items, int samples, hashrand::u64* out) {
  const hashrand::u64 item = blockIdx.x * hashrand::u64(blockDim.x) + threadIdx.x;
  if (item >= items.size()) return;
  Rng rng(items, item);
  for (int sample = 0; sample < samples; ++sample) out[sample * items.size() + item] = rng.next64();
}
