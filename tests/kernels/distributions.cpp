// The elementary functions, and every sampler on chosen blocks that no seed would reach.
#include <map>
#include <string>

using Run = void (*)(const void*, const void*, unsigned long long, double*, bool*);
static std::map<std::string, Run> runs;
template <class S> void run(const void*, const void*, unsigned long long, double*, bool*);

#define JOIN(a, b) a##b
#define NAMED(number) JOIN(listed, number)
#define HASHRAND_SAMPLER(Type) const Run NAMED(__COUNTER__) = runs[#Type] = run<Type>;

#include "hashrand/engines.h"
#include "hashrand/samplers.h"

using namespace hashrand;

// The given block, and then random ones.
struct Primed {
  Block first;
  u32* blocks_read;

  HASHRAND_COLD Block block(u64 n, u32 domain) const {
    return (*blocks_read)++ ? Philox::block(1, n, 0, domain) : first;
  }
};

template <class S>
void run(const void* parameters, const void* blocks, u64 count, double* values, bool* at_once) {
  const S sampler = build<S>(static_cast<const Parameter*>(parameters));
  for (u64 i = 0; i < count; ++i) {
    u32 blocks_read = 0;
    Words<Primed> source({static_cast<const Block*>(blocks)[i], &blocks_read}, i, 0);
    if constexpr (is_floating<typename S::Value>) {
      values[i] = exact(draw(sampler, source)).raw;
    } else {
      values[i] = double(i64(draw(sampler, source)));
    }
    at_once[i] = blocks_read == 1;
  }
}

extern "C" void draw_from(const char* name, const void* parameters, const void* blocks, u64 count,
                          double* values, bool* at_once) {
  runs.at(name)(parameters, blocks, count, values, at_once);
}

template <class T> Real<T> evaluate(const std::string& name, Real<T> x) {
  if (name == "log") return log(x);
  if (name == "log1p") return log1p(x);
  if (name == "log1p_minus") return log1p_minus(x);
  if (name == "exp") return exp(x);
  if (name == "expm1") return expm1(x);
  if (name == "sin_half_pi") return sin_half_pi(x);
  return angle_of(Real<T>(1), x);
}

extern "C" double function(const char* name, bool wide, double x) {
  return wide ? evaluate(name, F64(x)).raw : evaluate(name, F32(float(x))).raw;
}

extern "C" double gamma_excess(double x, double distance, double centre) {
  return log_gamma_excess(x, distance, 1 / centre).raw;
}

// The error of the estimate, over its bound.
extern "C" double miss_of_gamma_excess(double x, double distance, double centre) {
  const Estimate estimate = estimate_log_gamma_excess(x, distance, 1 / centre);
  const double error = estimate.value.raw - gamma_excess(x, distance, centre);
  return __builtin_fabs(error) / estimate.most_error.raw;
}
