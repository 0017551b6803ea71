// One call's work on a GPU: its context, its CUDA stream, and their order with other streams.
#pragma once

#include <forward_list>

#include "core/queue.h"
#include "launch.h"

namespace native::gpu {

class GpuQueue final : public Queue {
 public:
  const Entered context;
  const CudaStream cuda_stream;
  const bool is_captured;  // the work goes into a CUDA graph

  // Work `may_replay` if all that it depends on is in the GPU's memory.
  GpuQueue(const Embedder& embedder, Home home, bool may_stay, CudaStream cuda_stream,
           bool may_replay);
  ~GpuQueue();

  // Refuses the call if that stream is being captured.
  void refuse_capture(CudaStream other) const;

  // Refuses the call if this queue's own is.
  void refuse_in_graph(const char* deed, const char* cure) const;

  // Checks that an array belongs here, and orders the call between the work on its stream before
  // and after. `is_located` spares it a look-up that chose the context.
  void join(const View& array, bool is_located);

  // Another stream waits for this call's work, when the queue is closed.
  void precede(CudaStream other);

  // Keeps memory from its owner's pool until this call's work is done.
  void hold(std::shared_ptr<void> owner) { held_.push_back(std::move(owner)); }

  void close();

  Block allocate(u64 bytes);

  // Scratch that starts with `bytes` of zeros, which the work must restore: that saves a launch.
  // It has one user, since the pool knows a block only by its size.
  u64 counters(u64 bytes, u64 more_bytes);
  void zero(u64 address, u64 bytes) { check(cu.MemsetD8Async(address, 0, bytes, cuda_stream)); }
  void launch(const Kernel& kernel, u64 blocks, u32 threads, const void* argument);

  u64 scratch(u64 bytes) override;
  const View& resident(const View& view) override;
  void download(void* to, u64 from, u64 bytes) override;
  void fill(const Request& request, const Origin& origin) override;
  void fill_and_advance(const Request& request, const Origin& origin) override;
  void advance(const hashrand::Advance& job) override;
  void make_states(const NewStates& job, const Origin& origin) override;
  std::optional<u64> pick(const hashrand::Categorical& job, const Origin& origin,
                          bool check) override;
  void map(const hashrand::Map& map, const Origin& origin) override;
  void apply_order(const hashrand::Ordering& job, bool is_inverse) override;
  void fill_sobol(const hashrand::SobolPoints& points, SobolKind kind) override;
  std::optional<u64> find_fault(const Request& request, const Origin* origin) override;
  std::optional<u64> fill_if_sound(const Request& request, const Origin& origin,
                                   const Request& checked) override;
  void factor(const hashrand::Factoring& job, const Request& request,
              const Origin* origin, bool will_check) override;
  void argsort(const Lines& lines, u64 out, int itemsize) override;

  // Sorts the elements of a contiguous array's lines that fit in a block. `out` may be `values`.
  void sort_values(const Lines& lines, u64 out, int itemsize, u64 values);

  // to[c] = from[c], or with `indices`, whose strides are for to's shape, taken along `axis`.
  void move(const View& to, const View& from, const View* indices, int axis);

  // rows[r] = rows[order[r]] in place, for the order of one line. It saves one row of each group.
  void reorder_rows(const Lines& line, u64 rows, i64 stride, u64 row_bytes, u32 group_size);

 private:
  void follow(CudaStream other);
  void synchronize();
  void fill(const Request& request, const Origin& origin, const Pointers& pointers);

  // If these must be compiled, the draw's fill and any check are compiled beside them.
  void load_with_draw(std::initializer_list<Kernel> first, const Request& request,
                      const Origin* origin, bool will_check);
  hashrand::Verdict launch_check(const Request& request, const Origin* origin);
  std::optional<u64> read_verdict(const hashrand::Verdict& verdict);  // and gives it back
  void sort_long(const Lines& lines, u64 out, int out_size);

  const bool may_replay_;
  std::vector<u64> of_graph_;  // scratch memory that the graph allocates and frees
  bool is_slow_ = false;  // its work may take seconds, so a wait must answer signals
  std::vector<CudaStream> followers_;
  std::vector<std::shared_ptr<void>> held_;
  std::vector<Block> scratch_;
  std::forward_list<View> uploads_;
};

}  // namespace native::gpu
