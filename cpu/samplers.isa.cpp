// The catalogue of samplers for one instruction set.
//
// setup.py compiles each *.isa.cpp once per set, with HASHRAND_ISA naming the set and namespace
// hashrand renamed, so the linker cannot hand portable code an AVX2 copy of an inline function.
// Everything here is a constant: an initialiser would run on processors that lack the set.
#include <utility>

namespace hashrand {
template <int Index> struct Listed;
}

#define HASHRAND_SAMPLER(Type)                                                                     \
  template <> struct Listed<__COUNTER__> {                                                         \
    using Sampler = Type;                                                                          \
    static constexpr const char *name = #Type, *header = __FILE__;                                 \
  };

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "walk_loops.h"

namespace hashrand {

template <class Entry> constexpr native::Sampler describe() {
  using S = typename Entry::Sampler;
  static_assert(sizeof(S) <= native::max_prepared_size && parameter_count<S> <= max_parameters);
  native::Sampler sampler = {Entry::name, Entry::header, parameter_count<S>, sizeof(S), 0, false,
                             LoopsOf<S>::prepare, &LoopsOf<S>::loops};
  if constexpr (is_per_block<S>) {
    sampler.values_per_block = values_per_block<S>;
    sampler.has_table = S::Table::size > 0;
  }
  return sampler;
}

template <class Indices> struct Catalogue;
template <int... Index> struct Catalogue<std::integer_sequence<int, Index...>> {
  static constexpr native::Sampler samplers[] = {describe<Listed<first_listed + Index>>()...};
};

}  // namespace hashrand

#define HASHRAND_QUOTE(name) #name
#define HASHRAND_NAME(name) HASHRAND_QUOTE(name)

constexpr native::Isa native::HASHRAND_ISA = {
    HASHRAND_NAME(HASHRAND_ISA),
    hashrand::Catalogue<std::make_integer_sequence<int, listed_count>>::samplers,
    listed_count,
    hashrand::fill,
    hashrand::find_fault,
    hashrand::hash_blocks,
};
