// The catalogue of samplers for one instruction set.
//
// setup.py compiles each *.isa.cpp once per set, with HASHRAND_ISA naming the set and namespace
// hashrand renamed, so the linker cannot hand portable code an AVX2 copy of an inline function.
// Everything here is a constant: an initialiser would run on processors that lack the set.
#define HASHRAND_SAMPLER(Type) HASHRAND_LIST(Type)
#include "listing.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "walk_loops.h"

namespace hashrand {

template <class Entry> constexpr native::Sampler describe() {
  using S = typename Entry::Sampler;
  static_assert(sizeof(S) <= native::max_prepared_size && parameter_count<S> <= max_parameters);
  native::Sampler sampler = {Entry::name, Entry::header, native::Sampler::self_addressed,
                             parameter_count<S>, &loops_of<S>};
  sampler.prepare = LoopsOf<S>::prepare;
  sampler.prepared_size = sizeof(S);
  if constexpr (is_per_position<S>) sampler.form = native::Sampler::per_position;
  if constexpr (is_per_block<S>) {
    sampler.form = native::Sampler::per_block;
    sampler.values_per_block = values_per_block<S>;
    sampler.is_light = S::is_light;
    sampler.is_standard = [](const void* own) { return is_standard(*static_cast<const S*>(own)); };
  }
  return sampler;
}

template <class Entry> struct Described {
  static constexpr native::Sampler value = describe<Entry>();
};

}  // namespace hashrand

constexpr native::SamplerLoops native::HASHRAND_ISA::samplers = {
    hashrand::Catalogue<hashrand::Described, first_listed, listed_count>::entries,
    listed_count,
    hashrand::fill,
    hashrand::find_fault,
    hashrand::hash_blocks,
    hashrand::hash_listed_blocks,
    hashrand::make_states,
};
