#include "ordering.h"

#include "core/tuning.h"

namespace native::gpu {

Ordering::Ordering(Handle context) : context_(context) {
  check(cu.EventCreate(&event_, untimed_event));
}

void Ordering::wait(CudaStream later, CudaStream earlier) {
  if (later == earlier) return;
  const std::lock_guard guard(lock_);
  check(cu.EventRecord(event_, earlier));
  check(cu.StreamWaitEvent(later, event_, 0));
}

bool Ordering::try_wait_for_all(CudaStream later, const Embedder& embedder) {
  const u64 setting = tuning.uses_context_events;
  if (!cu.CtxRecordEvent || !setting) return false;
  if (setting == 1 && embedder.has_other_threads()) return false;
  const std::lock_guard guard(lock_);
  check(cu.CtxRecordEvent(context_, event_));
  check(cu.StreamWaitEvent(later, event_, 0));
  return true;
}

// Freeing memory waits as cuCtxSynchronize does, but only the latter breaks a capture.
void Ordering::drain(const Embedder& embedder) {
  const BesideCaptures beside_captures;
  const Unlocked unlocked(embedder);
  u64 token;
  check(cu.MemAlloc(&token, 1) ? cu.CtxSynchronize() : cu.MemFree(token));
}

void Ordering::hold(std::vector<std::shared_ptr<void>> owners, CudaStream cuda_stream) {
  const Handle event = mark(cuda_stream);
  const std::lock_guard guard(lock_);
  held_.push_back({event, std::move(owners)});
}

void Ordering::drop_finished() {
  std::vector<Held> finished;  // dropped after the lock, since an owner may run any code
  const std::lock_guard guard(lock_);
  if (held_.empty()) return;
  const BesideCaptures beside_captures;
  std::vector<Held> pending;
  for (Held& held : held_) {
    (cu.EventQuery(held.event) == not_ready ? pending : finished).push_back(std::move(held));
  }
  held_.swap(pending);
  for (const Held& held : finished) cu.EventDestroy(held.event);
}

}  // namespace native::gpu
