// One call's work on the CPU.
#pragma once

#include <functional>
#include <memory>

#include "core/queue.h"
#include "parallel.h"

namespace native::cpu {

// HASHRAND_NUM_THREADS, or 0 if it is not set.
u64 thread_setting();
u64 core_count();

// Checks a request's numbers and, if they are good, builds its sampler.
Fault prepare(Request& request);

void run(const Plan& plan, const Origin& origin, const Pointers& pointers, const Workers& workers);

// Whether every generator has the positions left.
bool can_all_take(const hashrand::States& states);

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }
};
using HostMemory = std::unique_ptr<void, FreeMemory>;
HostMemory allocate(u64 bytes);

class HostQueue final : public Queue {
 public:
  // With a `thread_limit` of 0, it may use every core.
  HostQueue(const Embedder& embedder, u64 thread_limit)
      : Queue(false, embedder), thread_limit_(thread_limit) {}

  Workers workers_for(u64 values) const;

  u64 scratch(u64 bytes) override;
  const View& resident(const View& view) override { return view; }
  void download(void* to, u64 from, u64 bytes) override;
  void fill(const Request& request, const Origin& origin) override;
  void advance(const hashrand::Advance& job) override;
  void make_states(const NewStates& job, const Origin& origin) override;
  std::optional<u64> pick(const hashrand::Categorical& job, const Origin& origin,
                          bool check) override;
  void map(const hashrand::Map& map, const Origin& origin) override;
  void apply_order(const hashrand::Ordering& job, bool is_inverse) override;
  void fill_sobol(const hashrand::SobolPoints& points, SobolKind kind) override;
  std::optional<u64> find_fault(const Request& request, const Origin*) override;
  void factor(const hashrand::Factoring& job, const Request& request, const Origin*, bool) override;
  void argsort(const Lines& lines, u64 out, int itemsize) override;

  // What is wrong with the parameters of a request for one row.
  Fault row_fault(const Request& request) const;

  // Sorts the elements of a contiguous array's lines. If they are short, `out` may be `values`.
  void sort_values(const Lines& lines, u64 out, u64 itemsize, u64 values);

  // rows[r] = rows[order[r]] in place, for the order of one line.
  void reorder_rows(const Lines& line, u64 address, i64 stride, u64 row_bytes);

  // Rows [first, first + count) of an InterleaveLoops::Loop.
  void interleave(InterleaveLoops::Loop loop, int engine, const void* keys, u64 position, u32 width,
                  u64 first, u64 count, u32* out) const;

 private:
  // It is given a queue, one generator's lines, and the number of their first element.
  using SortOne = std::function<void(HostQueue&, const Lines&, u64)>;
  void for_each_generator(const Lines& lines, const SortOne& sort);

  u64 thread_limit_;
  std::vector<HostMemory> scratch_;
};

}  // namespace native::cpu
