// Sorts lines by their keys, and reorders rows in place.
#include <cstring>

#include "catalogue.h"
#include "core/tuning.h"
#include "host_queue.h"
#include "key_sort.h"

namespace native::cpu {
namespace {

constexpr int max_bucket_bits = 12;

struct SortJob {
  const SamplerLoops& set;
  int engine;
  hashrand::Lines lines;
  hashrand::Block mask;
  Workers workers;
  char* out;
  int out_size;

  LineKeys keys(u64 line) const { return {set, engine, lines, mask, line}; }
  char* place(u64 line, u64 rank) const { return out + (line * lines.length + rank) * out_size; }
};

void sort_short_lines(const SortJob& job) {
  const u64 length = job.lines.length;
  job.workers.share(job.lines.count, 2 * cached_entries / length, [&](u64 begin, u64 end) {
    EntrySorter sorter(length);
    std::vector<u64> entries(length);
    for (u64 line = begin; line < end; ++line) {
      const LineKeys keys = job.keys(line);
      keys.write_entries(entries.data());
      sorter.sort(entries.data(), length, keys, job.place(line, 0), job.out_size);
    }
  });
}

// Counts the keys by their top bits, deals entries into those buckets, and sorts each bucket.
void sort_long_line(const SortJob& job, u64 line, u64* entries) {
  const u64 length = job.lines.length, piece = std::max<u64>(1 << 17, length >> 10);
  const int bits = std::min(bits_for(length) - 14, max_bucket_bits);
  const u64 buckets = u64(1) << bits, pieces = (length + piece - 1) / piece;
  const LineKeys keys = job.keys(line);
  const auto bucket_of = [=](u64 key) { return key >> (64 - bits); };
  std::vector<u64> cursors(pieces * buckets), starts(buckets + 1);

  job.workers.share(length, piece, [&](u64 begin, u64 end) {
    u64* const counts = &cursors[begin / piece * buckets];
    keys.for_each(begin, end, bucket_of, [=](u64, u64, u64 bucket) { ++counts[bucket]; });
  });
  u64 total = 0;
  for (u64 bucket = 0; bucket < buckets; starts[++bucket] = total) {
    for (u64 p = 0; p < pieces; ++p) total += std::exchange(cursors[p * buckets + bucket], total);
  }
  const auto deal = [&](u64 begin, u64 end) {
    u64* const next = &cursors[begin / piece * buckets];
    const u64 key_bits = ~index_mask(length);
    keys.for_each(begin, end, [=](u64 key) { return next[bucket_of(key)]++; },
                  [=](u64 index, u64 key, u64 place) {
                    __builtin_prefetch(entries + place + 8);
                    entries[place] = (key * buckets & key_bits) | index;
                  });
  };
  const auto sort_buckets = [&](u64 begin, u64 end) {
    EntrySorter sorter(length);
    for (u64 b = begin; b < end; ++b) {
      const u64 start = starts[b], count = starts[b + 1] - start;
      sorter.sort(entries + start, count, keys, job.place(line, start), job.out_size);
    }
  };
  job.workers.share(length, piece, deal);
  job.workers.share(buckets, 8, sort_buckets);
}

}  // namespace

void HostQueue::argsort(const Lines& lines, u64 out, int itemsize) {
  if (lines.origin.states) {
    return for_each_generator(lines, [=](HostQueue& queue, const Lines& own, u64 first) {
      queue.argsort(own, out + first * itemsize, itemsize);
    });
  }
  const Workers workers = workers_for(lines.outer * lines.inner * lines.length);
  const SortJob job = {isa().samplers, lines.origin.engine, lines.packed(), tuning.sort_mask(),
                       workers, reinterpret_cast<char*>(out), itemsize};
  if (lines.length <= cached_entries) return sort_short_lines(job);
  const HostMemory spare = itemsize < 8 ? allocate(8 * lines.length) : nullptr;
  for (u64 line = 0; line < job.lines.count; ++line) {
    void* const entries = spare ? spare.get() : job.place(line, 0);
    sort_long_line(job, line, static_cast<u64*>(entries));
    embedder.check_signals();
  }
}

void HostQueue::reorder_rows(const Lines& line, u64 address, i64 stride, u64 row_bytes) {
  const i64 count = line.length;
  i64* const order = reinterpret_cast<i64*>(scratch(8 * count));
  char* const spare = reinterpret_cast<char*>(scratch(row_bytes));
  char* const rows = reinterpret_cast<char*>(address);
  argsort(line, u64(order), 8);
  const Unlocked unlocked(embedder);  // no signal is answered, which would lose a row
  for (i64 start = 0; start < count; ++start) {
    if (order[start] == start) continue;
    std::memcpy(spare, rows + start * stride, row_bytes);
    for (i64 row = start;;) {
      const i64 next = std::exchange(order[row], row);
      std::memcpy(rows + row * stride, next == start ? spare : rows + next * stride, row_bytes);
      if (next == start) break;
      row = next;
    }
  }
}

}  // namespace native::cpu
