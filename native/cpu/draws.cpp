// Shares the draws of cuda/hashrand/draws among the CPU's threads.
#include <cstring>

#include "catalogue.h"
#include "host_queue.h"

namespace native::cpu {
namespace {

constexpr u64 grain = 1 << 16;

// One thread's.
class SamplerNoise final : public Noise {
 public:
  SamplerNoise(const Sampler& sampler, const void* prepared, Storage dtype,
               const hashrand::Walk& job, int engine)
      : walk_(job), fill_{in_use(sampler), engine, &walk_, prepared, nullptr, nullptr} {
    walk_.axes = 1;
    walk_.out.storage = dtype, walk_.out.strides[0] = about(dtype).itemsize;
    walk_.gather.indices.strides[0] = 0;
  }

  void fill(u64 first, u64 step, u32 count, void* out) override {
    walk_.address.position = first, walk_.position_strides[0] = step;
    walk_.count = walk_.shape[0] = count;
    walk_.out.data = u64(out);
    isa().samplers.fill(fill_, 0, count);
  }

 private:
  hashrand::Walk walk_;
  const Fill fill_;
};

}  // namespace

std::optional<u64> HostQueue::pick(const hashrand::Categorical& job, const Origin& origin,
                                   bool check) {
  static const Sampler& gumbel = sampler_named("Gumbel<float>");
  const hashrand::Gumbel<float> standard(0, 1);
  const hashrand::Walk& walk = job.lines.walk;
  std::atomic<u64> first{~u64(0)};
  workers_for(walk.count * job.length)
      .share(walk.count, grain / job.length + 1, [&](u64 begin, u64 end) {
        SamplerNoise noise(gumbel, &standard, Storage::float32, walk, origin.engine);
        const u64 found = isa().draws.pick(&job, noise, begin, end);
        for (u64 known = first; found < known && !first.compare_exchange_weak(known, found);) {
          continue;
        }
      });
  if (origin.states && !check) advance(job.lines);
  return check && ~first ? std::optional<u64>(first) : std::nullopt;
}

void HostQueue::map(const hashrand::Map& map, const Origin& origin) {
  static const Sampler &bernoulli = sampler_named("Bernoulli"), &words = sampler_named("Bits32");
  const bool rounds = map.walk.parameters[0].storage != map.walk.out.storage;
  workers_for(map.walk.count).share(map.walk.count, grain, [&](u64 begin, u64 end) {
    SamplerNoise noise(rounds ? words : bernoulli, &map.keep, Storage::uint32, map.walk,
                       origin.engine);
    isa().draws.map(&map, noise, begin, end);
  });
}

void HostQueue::apply_order(const hashrand::Ordering& job, bool is_inverse) {
  workers_for(job.walk.count).share(job.walk.count, grain, [&](u64 begin, u64 end) {
    isa().draws.apply_order(&job, is_inverse, begin, end);
  });
}

void HostQueue::fill_sobol(const hashrand::SobolPoints& points, SobolKind kind) {
  // Enough to repay the set-up.
  const u64 points_at_once = std::max<u64>(8 * grain / points.dimensions, 512);
  workers_for(points.count * points.dimensions)
      .share(points.count, points_at_once, [&](u64 begin, u64 end) {
        isa().draws.fill_sobol(&points, kind.dtype == Storage::float64, kind.is_normal,
                               kind.is_scrambled, begin, end);
      });
}

}  // namespace native::cpu
