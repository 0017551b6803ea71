#include "catalogue.h"

#include "core/error.h"

namespace native {

bool use_avx512 = false;

namespace cpu {
namespace {

#define HASHRAND_LOOPS(set) set::samplers, set::rows, set::interleave, set::draws, set::values
constexpr Isa sets[] = {
    {"portable", HASHRAND_LOOPS(portable), nullptr},
#if defined(__x86_64__)
    {"avx2", HASHRAND_LOOPS(avx2), &avx2::wide},
    {"avx512", HASHRAND_LOOPS(avx2), &avx512::wide},
#endif
};
const Isa* chosen = sets;

}  // namespace

const Isa& isa() { return *chosen; }

void use_simd([[maybe_unused]] int level) {
  chosen = sets;
#if defined(__x86_64__)
  if (level >= 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    use_avx512 = level >= 2 && __builtin_cpu_supports("avx512f") &&
                 __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512bw");
    chosen = sets + 1 + use_avx512;
  }
#endif
}

const std::vector<const Sampler*>& every_sampler() {
  static const auto all = [] {
    std::vector<const Sampler*> list;
    for (int i = 0; i < sets->samplers.count; ++i) list.push_back(sets->samplers.catalogue + i);
    for (int i = 0; i < sets->rows.count; ++i) list.push_back(sets->rows.catalogue + i);
    return list;
  }();
  return all;
}

const Sampler& sampler_named(std::string_view name) {
  for (const Sampler* sampler : every_sampler()) {
    if (sampler->name == name) return *sampler;
  }
  fail(Error::value, "this hashrand has no sampler '", std::string(name.substr(0, 60)),
       "'; upgrade it");
}

const Sampler& in_use(const Sampler& sampler) {
  if (sampler.form == Sampler::per_row) {
    return chosen->rows.catalogue[&sampler - sets->rows.catalogue];
  }
  return chosen->samplers.catalogue[&sampler - sets->samplers.catalogue];
}

}  // namespace cpu
}  // namespace native
