#pragma once

#include "sampler_loops.h"
#include "tiles.h"

namespace hashrand {

// Gives each batch to the quickest loop that can take it.
class BatchFiller {
 public:
  explicit BatchFiller(const native::Fill& job, const Key& key)
      : job_(job),
        loops_(*static_cast<const Loops*>(job.sampler.loops)),
        stream_(job.engine, key) {}

  void use_key(u64 key, u32 sequence) { stream_.use_key(key, sequence); }

  HASHRAND_FN void operator()(Batch& batch, void* out) {
    batch.key = &stream_.key();
    const Walk& walk = *static_cast<const Walk*>(job_.walk);
    const int count = job_.sampler.parameter_count;
    const bool goes_wide = job_.wide_steps && batch.count >= native::WideLoops::fewest;
    if (job_.prepared) {
      if (!goes_wide) return loops_.constant(job_.prepared, batch, {&stream_}, out);
      const Operand* const numbers = walk.parameters;
      for (int p = 0; p < count; ++p) {
        batch.parameters[p] = {&numbers[p].data, kind_of(numbers[p].storage), false};
      }
      return job_.wide->fill(job_.wide_steps, batch, out);
    }
    bool varies = false;
    for (int p = 0; p < count; ++p) varies |= batch.parameters[p].varies;
    const u32 checked = walk.is_checked ? 0 : varies ? batch.count : 1;
    const bool is_valid = !checked || loops_.leading_valid(batch, 0, checked) == checked;
    if (is_valid && goes_wide) return job_.wide->fill(job_.wide_steps, batch, out);
    if (varies || !is_valid) return loops_.varying(batch, is_valid, {&stream_}, out);
    Parameter numbers[max_parameters];
    for (int p = 0; p < count; ++p) numbers[p] = parameter_at(batch.parameters[p], 0);
    alignas(16) char prepared[native::max_prepared_size];
    if (job_.sampler.prepare(numbers, prepared).text) {
      return loops_.varying(batch, false, {&stream_}, out);  // it has changed since the check
    }
    loops_.constant(prepared, batch, {&stream_}, out);
  }

 private:
  const native::Fill& job_;
  const Loops& loops_;
  BatchedStream stream_;
};

}  // namespace hashrand
