// Python's way in to permutations, in-place reordering and the steps of `choice`.
#include "parallel.h"

#include <string_view>
#include <utility>

#include "hashrand/shuffle/choice_steps.h"
#include "key_sort.h"

namespace native {
namespace {

using hashrand::Lines;

constexpr u64 cached_entries = 1 << 15;
constexpr int max_bucket_bits = 12;

struct SortJob {
  const Isa& set;
  int engine;
  const Lines& lines;
  hashrand::Block mask;
  u64 threads;
  char* out;
  int out_size;

  LineKeys keys(u64 line) const { return {set, engine, lines, mask, line}; }
  char* place(u64 line, u64 rank) const { return out + (line * lines.length + rank) * out_size; }
};

bool sort_short_lines(const SortJob& job) {
  const u64 length = job.lines.length, key_bits = ~index_mask(length);
  return parallel_for(
      job.lines.count, 2 * cached_entries / length, job.threads, [&](u64 begin, u64 end) {
        EntrySorter sorter(length);
        std::vector<u64> entries(length);
        for (u64 line = begin; line < end; ++line) {
          const LineKeys keys = job.keys(line);
          keys.for_each(0, length, [=](u64 key) { return key & key_bits; },
                        [&](u64 index, u64, u64 bits) { entries[index] = bits | index; });
          sorter.sort(entries.data(), length, keys, job.place(line, 0), job.out_size);
        }
      });
}

// Counts the keys by their top bits, deals entries into those buckets, and sorts each bucket.
bool sort_long_line(const SortJob& job, u64 line, u64* entries) {
  const u64 length = job.lines.length, piece = std::max<u64>(1 << 17, length >> 10);
  const int bits = std::min(bits_for(length) - 14, max_bucket_bits);
  const u64 buckets = u64(1) << bits, pieces = (length + piece - 1) / piece;
  const LineKeys keys = job.keys(line);
  const auto bucket_of = [=](u64 key) { return key >> (64 - bits); };
  std::vector<u64> cursors(pieces * buckets), starts(buckets + 1);

  if (!parallel_for(length, piece, job.threads, [&](u64 begin, u64 end) {
        u64* const counts = &cursors[begin / piece * buckets];
        keys.for_each(begin, end, bucket_of, [=](u64, u64, u64 bucket) { ++counts[bucket]; });
      })) {
    return false;
  }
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
  return parallel_for(length, piece, job.threads, deal) &&
         parallel_for(buckets, 8, job.threads, sort_buckets);
}

// (engine, threads, packed Lines, packed mask, out, its item size, scratch of 8 bytes for each
// element of a line). With 8-byte items, the scratch may be 0.
PyObject* sort_keys(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<Lines> lines;
  Unpacked<hashrand::Block> mask;
  if (!lines.read(args[2]) || !mask.read(args[3])) return nullptr;
  const SortJob job = {isa(),
                       int(PyLong_AsLong(args[0])),
                       *lines,
                       *mask,
                       PyLong_AsUnsignedLongLong(args[1]),
                       static_cast<char*>(PyLong_AsVoidPtr(args[4])),
                       int(PyLong_AsLong(args[5]))};
  void* const scratch = PyLong_AsVoidPtr(args[6]);
  if (lines->length <= cached_entries) return sort_short_lines(job) ? Py_NewRef(Py_None) : nullptr;
  try {
    for (u64 line = 0; line < lines->count; ++line) {
      u64* const entries = static_cast<u64*>(scratch ? scratch : job.place(line, 0));
      if (!sort_long_line(job, line, entries) || PyErr_CheckSignals() < 0) return nullptr;
    }
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  }
  Py_RETURN_NONE;
}

// (rows, row stride, row bytes, count, order as uint64, one spare row): rows[r] = rows[order[r]].
// It spoils `order`, and cannot be interrupted, which would lose a row.
PyObject* reorder_rows(PyObject*, PyObject* const* args, Py_ssize_t) {
  char* const rows = static_cast<char*>(PyLong_AsVoidPtr(args[0]));
  const long long stride = PyLong_AsLongLong(args[1]), count = PyLong_AsLongLong(args[3]);
  const size_t size = PyLong_AsSize_t(args[2]);
  long long* const order = static_cast<long long*>(PyLong_AsVoidPtr(args[4]));
  void* const spare = PyLong_AsVoidPtr(args[5]);
  PyThreadState* python = PyEval_SaveThread();
  for (long long start = 0; start < count; ++start) {
    if (order[start] == start) continue;
    std::memcpy(spare, rows + start * stride, size);
    for (long long row = start;;) {
      const long long next = std::exchange(order[row], row);
      std::memcpy(rows + row * stride, next == start ? spare : rows + next * stride, size);
      if (next == start) break;
      row = next;
    }
  }
  PyEval_RestoreThread(python);
  Py_RETURN_NONE;
}

template <class Step> PyObject* run(PyObject* const* args) {
  Unpacked<Step> step;
  if (!step.read(args[3])) return nullptr;
  const bool done = parallel_for(PyLong_AsUnsignedLongLong(args[2]), 1 << 14,
                                 PyLong_AsUnsignedLongLong(args[1]), [&](u64 begin, u64 end) {
                                   const Step own = *step;
                                   for (u64 i = begin; i < end; ++i) own(i);
                                 });
  return done ? Py_NewRef(Py_None) : nullptr;
}

// (name as bytes, threads, count, packed step)
PyObject* run_step(PyObject*, PyObject* const* args, Py_ssize_t) {
  using namespace hashrand;
  const std::string_view name = PyBytes_AsString(args[0]);
  if (name == "StartSwaps") return run<StartSwaps>(args);
  if (name == "ListSwaps") return run<ListSwaps>(args);
  if (name == "TraceSwaps") return run<TraceSwaps>(args);
  if (name == "SumGroups") return run<SumGroups>(args);
  if (name == "AccumulateGroups") return run<AccumulateGroups>(args);
  if (name == "FindShares") return run<FindShares>(args);
  if (name == "TimeArrivals") return run<TimeArrivals>(args);
  if (name == "MergeArrivals") return run<MergeArrivals>(args);
  if (name == "ListArrivals") return run<ListArrivals>(args);
  return PyErr_Format(PyExc_SystemError, "no step is named %s", name.data());
}

}  // namespace

PyMethodDef shuffling_methods[] = {
    method("sort_keys", sort_keys),
    method("reorder_rows", reorder_rows),
    method("run_step", run_step),
    {},
};

}  // namespace native
