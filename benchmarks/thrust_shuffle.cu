// thrust::shuffle of 0 .. count - 1, with its temporary memory supplied and no wait at its end.
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>

struct Room {
  using value_type = char;
  char* memory;
  size_t size;

  char* allocate(std::ptrdiff_t wanted) {
    if (size_t(wanted) > size) throw std::bad_alloc();
    return memory;
  }
  void deallocate(char*, size_t) {}
};

extern "C" int shuffle(unsigned* out, char* memory, unsigned count, size_t size) {
  static thrust::default_random_engine engine;
  Room room = {memory, size};
  thrust::counting_iterator<unsigned> zero(0);
  thrust::shuffle_copy(thrust::cuda::par_nosync(room), zero, zero + count, out, engine);
  return cudaGetLastError();
}
