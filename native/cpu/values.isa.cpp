// As samplers.isa.cpp says, nothing here may have an initialiser or use the standard library.
#define HASHRAND_SAMPLER(Type) HASHRAND_LIST(Type)
#include "listing.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "core/float_mode.h"
#include "recent_normals.h"
#include "values.h"

namespace hashrand {
namespace {

thread_local RecentNormals recent_normals;

HASHRAND_FN F64 standard_normal(LoneStream stream, u64 position) {
  RecentNormals* recent = &recent_normals;
  asm("" : "+r"(recent));  // or each use would look its address up again
  return recent->at(stream, position);
}

template <class S>
HASHRAND_FN typename S::Value lone_value(const Parameter* given, LoneStream stream, u64 position) {
  using Value = typename S::Value;
  if constexpr (__is_base_of(StandardNormal<F64>, S)) {
    const F64 standard = standard_normal(stream, position);  // first, so the checks fill its waits
    return fault_of<S>(given) ? invalid<Value>() : build<S>(given).finish(standard);
  } else {
    return fault_of<S>(given) ? invalid<Value>() : value_at(build<S>(given), stream, position);
  }
}

template <class S>
__attribute__((noinline)) u64 compute(u64 key, u32 sequence, int engine, u64 position,
                                      const Parameter* given) {
  const auto value = lone_value<S>(given, {key, sequence, engine}, position);
  u64 bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class S> u64 value(u64 key, u32 sequence, int engine, u64 position, const void* given) {
  const auto* const parameters = static_cast<const Parameter*>(given);
  if (is_float_mode_default()) return compute<S>(key, sequence, engine, position, parameters);
  const DefaultFloatMode mode;
  return compute<S>(key, sequence, engine, position, parameters);
}

native::BareNormal bare_normal(u64 key, u32 sequence, int engine, u64 position) {
  if (__builtin_expect(!is_float_mode_default(), 0)) return {0, 0};
  return {standard_normal({key, sequence, engine}, position).raw, 1};
}

native::ChildKey child(u64 key, u32 sequence, int engine, u64 index) {
  const Block block = LoneStream{key, sequence, engine}.block_without_call(index, domains::child);
  return {join(block.word[0], block.word[1]), block.word[2]};
}

template <class Entry> struct ValueOf {
  static constexpr native::ValueFunctions::Value value = hashrand::value<typename Entry::Sampler>;
};

}  // namespace
}  // namespace hashrand

constexpr native::ValueFunctions native::HASHRAND_ISA::values = {
    hashrand::Catalogue<hashrand::ValueOf, first_listed, listed_count>::entries, hashrand::child,
    hashrand::bare_normal};
