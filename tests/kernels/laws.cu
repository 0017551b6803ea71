// Every sampler through the public header: an item's array value, and its generator's next draw.
#if !defined(__CUDACC__)
#include <map>
#include <string>

using Run = void (*)(const void* reservation, const void* parameters, void* out);
static std::map<std::string, Run> runs;
template <class S> void run(const void*, const void*, void*);

#define JOIN(a, b) a##b
#define NAMED(number) JOIN(listed, number)
#define HASHRAND_SAMPLER(Type) const Run NAMED(__COUNTER__) = runs[#Type] = run<Type>;
#endif

#include <hashrand.h>

using namespace hashrand;

template <class S, class... Done>
HASHRAND_FN Law<S> law_of(const Parameter*, detail::TypeList<>, Done... done) {
  return Law<S>(done...);
}
template <class S, class Next, class... Rest, class... Done>
HASHRAND_FN Law<S> law_of(const Parameter* next, detail::TypeList<Next, Rest...>, Done... done) {
  return law_of<S>(next + 1, detail::TypeList<Rest...>{}, done..., next->as<Next>());
}

template <class S>
HASHRAND_FN void both(const Reservation& items, const Parameter* parameters, u64 i, void* memory) {
  const Law<S> law = law_of<S>(parameters, detail::Signature<S>{});
  auto* out = static_cast<typename S::Value*>(memory);
  out[i] = law.at(items, i);
  out[items.size() + i] = Xorshift128(items, i).draw(law);
}

#if defined(__CUDACC__)
template <class S> __global__ void laws(Reservation items, const Parameter* parameters, void* out) {
  const u64 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < items.size()) both<S>(items, parameters, i, out);
}
#else
template <class S> void run(const void* reservation, const void* parameters, void* out) {
  const Reservation& items = *static_cast<const Reservation*>(reservation);
  for (u64 i = 0; i < items.size(); ++i)
    both<S>(items, static_cast<const Parameter*>(parameters), i, out);
}

extern "C" void laws_on_host(const char* name, const void* items, const void* parameters,
                             void* out) {
  runs.at(name)(items, parameters, out);
}
#endif
