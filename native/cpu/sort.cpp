// Sorts lines by their keys, and reorders rows in place.
#include <cstring>

#include "sort_job.h"

namespace native::cpu {
namespace {

// Small buckets sort in the nearest cache, but dealing into many is slow.
int bucket_bits_for(u64 length) {
  const int bits = bits_for(length);
  return std::clamp(bits - 14, std::min(bits - 11, 8), 12);
}

void sort_short_lines(const SortJob& job, char* out, int out_size) {
  const u64 length = job.lines.length;
  job.workers.share(job.lines.count, 2 * cached_entries / length, [&](u64 begin, u64 end) {
    EntrySorter sorter(length);
    std::vector<u64> entries(length);
    for (u64 line = begin; line < end; ++line) {
      const LineKeys keys = job.keys(line);
      keys.write_entries(entries.data());
      sorter.sort(entries.data(), length, keys, out + line * length * out_size, out_size);
    }
  });
}

// Counts the keys by their top bits, deals entries into those buckets, and sorts each bucket.
void sort_long_line(const SortJob& job, u64 line, u64* entries, char* out, int out_size) {
  const u64 length = job.lines.length, piece = std::max<u64>(1 << 17, length >> 10);
  const int bits = bucket_bits_for(length);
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
      sorter.sort(entries + start, count, keys, out + start * out_size, out_size);
    }
  };
  job.workers.share(length, piece, deal);
  job.workers.share(buckets, 8, sort_buckets);
}

// Some neighbouring columns of a matrix, which share cache lines, each with an order of its own.
struct Columns {
  char* to;
  const char* from;
  const u64* orders;
  u64 count, pitch, stride;  // pitch is of the orders, and stride of the rows

  template <class Size> void take(u64 begin, u64 end, Size size) const {
    const Columns own = *this;  // a copy cannot alias what is written
    const auto source = [&](u64 r, u64 c) {
      return own.from + own.orders[c * own.pitch + r] * own.stride + c * size;
    };
    const u64 ahead = 32 / own.count;  // rows
    for (u64 r = begin; r < end; ++r) {
      for (u64 c = 0; c < own.count; ++c) {
        __builtin_prefetch(source(std::min(r + ahead, end - 1), c));
        std::memcpy(own.to + r * own.stride + c * size, source(r, c), size);
      }
    }
  }
};

}  // namespace

void HostQueue::argsort(const Lines& lines, u64 out, int itemsize) {
  if (lines.origin.states) {
    return for_each_generator(lines, [=](HostQueue& queue, const Lines& own, u64 first) {
      queue.argsort(own, out + first * itemsize, itemsize);
    });
  }
  const SortJob job(lines, *this);
  char* const orders = reinterpret_cast<char*>(out);
  if (lines.length <= cached_entries) return sort_short_lines(job, orders, itemsize);
  const HostMemory spare = itemsize < 8 ? allocate(8 * lines.length) : nullptr;
  for (u64 line = 0; line < job.lines.count; ++line) {
    char* const order = orders + line * lines.length * itemsize;
    sort_long_line(job, line, static_cast<u64*>(spare ? spare.get() : order), order, itemsize);
    embedder.check_signals();
  }
}

void sort_long_values(const SortJob& job, char* out, u64 itemsize, const char* values) {
  const hashrand::Lines& lines = job.lines;
  const u64 abreast = std::min<u64>(lines.inner, 8), stride = lines.inner * itemsize;
  const u64 pitch = pitch_for(lines.length);
  const HostMemory memory = allocate(8 * pitch * abreast);
  u64* const orders = static_cast<u64*>(memory.get());
  for (u64 line = 0; line < lines.count;) {
    const u64 slab = line / lines.inner, column = line % lines.inner;
    const u64 offset = slab * lines.length * stride + column * itemsize;
    const u64 count = std::min(abreast, lines.inner - column);
    for (u64* order = orders; order < orders + count * pitch; order += pitch) {
      sort_long_line(job, line++, order, reinterpret_cast<char*>(order), 8);
      job.workers.embedder.check_signals();
    }
    const Columns columns = {out + offset, values + offset, orders, count, pitch, stride};
    job.workers.share(lines.length, 1 << 17, [&](u64 begin, u64 end) {
      with_item_size(itemsize, [&](auto size) { columns.take(begin, end, size); });
    });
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
