// Checks arrays of parameters on a GPU, and reads the verdict.
#include "gpu_queue.h"

namespace native::gpu {
namespace {

class Event {
 public:
  explicit Event(CudaStream cuda_stream) : handle_(mark(cuda_stream)) {}
  Event(const Event&) = delete;
  ~Event() { cu.EventDestroy(handle_); }

  void await() const { check(cu.EventSynchronize(handle_)); }

 private:
  Handle handle_;
};

Choice check_of(const Plan& plan, const Context& context) {
  const bool has_rows = plan.sampler->form == Sampler::per_row;
  return has_rows ? check_of_rows(plan, context) : check_of_elements(plan, context);
}

}  // namespace

void GpuQueue::load_with_draw(std::initializer_list<Kernel> first, const Request& request,
                              const Origin* origin, bool will_check) {
  if (context->loaded(*first.begin())) return;
  std::vector<Kernel> kernels;
  if (origin && request.shape.count()) {
    Request drawn = request;
    drawn.is_checked = will_check;
    const Plan filling(drawn, Plan::to_fill, Plan::memory_order);
    kernels.push_back(choose(filling, *origin, Pointers(request), *context).kernel.from(*origin));
    if (will_check) {
      const Plan checking(request, Plan::to_check, Plan::memory_order);
      kernels.push_back(check_of(checking, *context).kernel);
    }
  }
  kernels.insert(kernels.end(), first);
  context->load(kernels, embedder);
}

hashrand::Verdict GpuQueue::launch_check(const Request& request, const Origin* origin) {
  refuse_in_graph("wait for a check", "pass check=False");
  const Plan plan(request, Plan::to_check, Plan::memory_order);
  const Choice choice = check_of(plan, *context);
  load_with_draw({choice.kernel}, request, origin, true);
  const hashrand::Verdict verdict = context->take_verdict(embedder, cuda_stream);
  const auto start = [&](auto checked) {
    plan.complete(checked->walk, {}, Pointers(request));
    checked->verdict = verdict;
    launch(choice.kernel, choice.blocks, choice.threads, &checked);
  };
  request.has_rows() ? start(Unset<hashrand::Checked<hashrand::RowWalk>>())
                     : start(Unset<hashrand::Checked<hashrand::Walk>>());
  return verdict;
}

std::optional<u64> GpuQueue::find_fault(const Request& request, const Origin* origin) {
  return read_verdict(launch_check(request, origin));
}

// The fill is queued at once, behind a gate, so the GPU does not stand idle while the host wakes.
std::optional<u64> GpuQueue::fill_if_sound(const Request& request, const Origin& origin,
                                           const Request& checked) {
  const hashrand::Verdict verdict = launch_check(checked, &checked == &request ? &origin : nullptr);
  const Event end_of_check(cuda_stream);
  Request sound = request;
  sound.is_checked = true;
  Pointers pointers(request);
  pointers.gate = {verdict.refused(), verdict.ticket};
  try {
    fill(sound, origin, pointers);
  } catch (...) {
    read_verdict(verdict);
    throw;
  }
  {
    const BesideCaptures beside_captures;
    const Unlocked unlocked(embedder);
    end_of_check.await();
  }
  if (*verdict.found) return read_verdict(verdict);
  context->give_back(verdict);
  return std::nullopt;
}

std::optional<u64> GpuQueue::read_verdict(const hashrand::Verdict& verdict) {
  synchronize();
  std::optional<u64> first;
  if (*verdict.found) {
    download(&first.emplace(), u64(verdict.first), sizeof(u64));
    check(cu.MemsetD8Async(u64(verdict.first), 0xff, sizeof(u64), cuda_stream));
    synchronize();
    *verdict.found = 0;
  }
  context->give_back(verdict);
  return first;
}

}  // namespace native::gpu
