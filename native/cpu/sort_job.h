// What every sort of lines on the CPU starts from.
#pragma once

#include "catalogue.h"
#include "core/tuning.h"
#include "host_queue.h"
#include "key_sort.h"

namespace native::cpu {

struct SortJob {
  const SamplerLoops& set;
  int engine;
  hashrand::Lines lines;
  hashrand::Block mask;
  Workers workers;

  SortJob(const Lines& given, const HostQueue& queue)
      : set(isa().samplers),
        engine(given.origin.engine),
        lines(given.packed()),
        mask(tuning.sort_mask()),
        workers(queue.workers_for(given.outer * given.inner * given.length)) {}

  LineKeys keys(u64 line) const { return {set, engine, lines, mask, line}; }
};

// From one line's entries to the next's. A power of two would crowd into few sets of the cache.
inline u64 pitch_for(u64 length) { return length + 8; }

// For lines of more than `cached_entries`. `out` and `values` do not overlap.
void sort_long_values(const SortJob& job, char* out, u64 itemsize, const char* values);

}  // namespace native::cpu
