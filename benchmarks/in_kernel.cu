// The work of in_kernel.py, for hashrand's generators and for cuRAND's device API.
#include <curand_kernel.h>
#include <hashrand.h>

using hashrand::Reservation;
using hashrand::u32;
using hashrand::u64;

__device__ u64 thread_number() { return blockIdx.x * u64(blockDim.x) + threadIdx.x; }

// Each generator draws by its quickest calls: two 64-bit words, or four uniform floats.
template <class Rng> struct Ours {
  Rng rng;

  __device__ ulonglong2 words() { return {rng.next64(), rng.next64()}; }
  __device__ float4 uniforms() { return {uniform(), uniform(), uniform(), uniform()}; }
  __device__ float uniform() { return rng.template random<float>(); }
};

struct CurandPhilox {
  curandStatePhilox4_32_10_t state;

  __device__ ulonglong2 words() {
    const uint4 w = curand4(&state);
    return {hashrand::join(w.x, w.y), hashrand::join(w.z, w.w)};
  }
  __device__ float4 uniforms() { return curand_uniform4(&state); }
};

struct CurandXorwow {
  curandStateXORWOW_t state;

  __device__ ulonglong2 words() { return {word(), word()}; }
  __device__ float4 uniforms() { return {uniform(), uniform(), uniform(), uniform()}; }
  __device__ float uniform() { return curand_uniform(&state); }
  __device__ u64 word() {
    const u32 low = curand(&state);
    return hashrand::join(low, curand(&state));
  }
};

// The grid has exactly one thread an item, and `count` is even.
template <class Source> __device__ void table(Source& source, int count, u64* out) {
  const u64 size = u64(gridDim.x) * blockDim.x;
  out += thread_number();
  for (int sample = 0; sample < count; sample += 2, out += 2 * size) {
    const ulonglong2 words = source.words();
    out[0] = words.x;
    out[size] = words.y;
  }
}

template <class Source> __device__ void pi(Source& source, int count, u64* out) {
  u32 hits = 0;
  for (int point = 0; point < count; point += 2) {
    const float4 u = source.uniforms();
    hits += (u.x * u.x + u.y * u.y < 1) + (u.z * u.z + u.w * u.w < 1);
  }
  out[thread_number()] = hits;
}

#define OURS(work, Rng)                                                                            \
  extern "C" __global__ void work##_##Rng(Reservation items, int count, u64* out) {                \
    Ours<hashrand::Rng> source = {{items, thread_number()}};                                       \
    work(source, count, out);                                                                      \
  }

#define FROM_POOL(work, Source)                                                                    \
  extern "C" __global__ void work##_##Source(Source* pool, int count, u64* out) {                  \
    Source source = pool[thread_number()];                                                         \
    work(source, count, out);                                                                      \
    pool[thread_number()] = source;                                                                \
  }

#define EVERY_GENERATOR(work)                                                                      \
  OURS(work, PhiloxRng) OURS(work, Md5Rng)                                                         \
  OURS(work, Xorshift64Star) OURS(work, Xorshift1024Star) OURS(work, Xorshift128)                  \
  FROM_POOL(work, CurandPhilox) FROM_POOL(work, CurandXorwow)                                      \
  extern "C" __global__ void work##_CurandPhiloxOnStack(u64 seed, int count, u64* out) {           \
    CurandPhilox source;                                                                           \
    curand_init(seed, thread_number(), 0, &source.state);                                          \
    work(source, count, out);                                                                      \
  }

EVERY_GENERATOR(table)
EVERY_GENERATOR(pi)

#define SET_UP(Source, bytes)                                                                      \
  static_assert(sizeof(Source) == bytes, "in_kernel.py sizes the pool");                           \
  extern "C" __global__ void set_up_##Source(u64 seed, Source* pool) {                             \
    curand_init(seed, thread_number(), 0, &pool[thread_number()].state);                           \
  }

SET_UP(CurandPhilox, 64)
SET_UP(CurandXorwow, 48)
