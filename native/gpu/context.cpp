#include "context.h"

namespace native::gpu {
namespace {

// Contexts are never freed: blocks may return to their pools while the process exits.
struct Registry {
  std::mutex lock;
  std::unordered_map<u64, Context*> contexts;
  std::unordered_map<int, Handle> primaries;
};
Registry& registry = *new Registry;

int attribute(int gpu, DeviceAttribute which) {
  int value;
  check(cu.DeviceGetAttribute(&value, which, gpu));
  return value;
}

u64 total_bytes(int gpu) {
  u64 bytes;
  check(cu.DeviceTotalMem(&bytes, gpu));
  return bytes;
}

bool has_active_primary(int gpu) {
  u32 flags;
  int is_active = 0;
  return !cu.DevicePrimaryCtxGetState(gpu, &flags, &is_active) && is_active;
}

Handle primary(int gpu) {
  int count;
  check(cu.DeviceGetCount(&count));
  if (gpu >= count) {
    fail(Error::value, "device cuda:", gpu, " does not exist: there are ", count, " GPUs");
  }
  const std::lock_guard guard(registry.lock);
  Handle& handle = registry.primaries[gpu];
  // Retained for good, and again if someone has reset it.
  if (!handle || !has_active_primary(gpu)) check(cu.DevicePrimaryCtxRetain(&handle, gpu));
  return handle;
}

}  // namespace

Context::Context(Handle handle, u64 id, int gpu)
    : handle(handle), id(id), gpu(gpu),
      architecture(10 * attribute(gpu, compute_major) + attribute(gpu, compute_minor)),
      processors(attribute(gpu, processor_count)), shared_bytes(attribute(gpu, most_shared_bytes)),
      memory_speed(2e3 * attribute(gpu, memory_kilohertz) * attribute(gpu, memory_bus_bits) / 8),
      ordering(handle), pool(ordering, total_bytes(gpu)), counters(ordering, total_bytes(gpu)) {}

bool Context::is_primary() const { return has_active_primary(gpu) && primary(gpu) == handle; }

Handle Context::loaded(const Kernel& kernel) {
  const std::lock_guard guard(lock_);
  const auto found = functions_.find(kernel);
  return found == functions_.end() ? nullptr : found->second;
}

Handle Context::function(const Kernel& kernel, const Embedder& embedder) {
  if (const Handle found = loaded(kernel)) return found;
  load({kernel}, embedder);
  return loaded(kernel);
}

// It allocates nothing once they are loaded.
void Context::load(std::initializer_list<Kernel> kernels, const Embedder& embedder) {
  const auto is_loaded = [&](const Kernel& kernel) { return loaded(kernel); };
  if (!std::all_of(kernels.begin(), kernels.end(), is_loaded)) load(std::vector(kernels), embedder);
}

void Context::load(const std::vector<Kernel>& kernels, const Embedder& embedder) {
  std::vector<Kernel> missing;
  std::vector<Spelling> spellings;
  for (const Kernel& kernel : kernels) {
    if (loaded(kernel) || std::count(missing.begin(), missing.end(), kernel)) continue;
    missing.push_back(kernel);
    spellings.push_back({kernel.spelling(), kernel.headers()});
  }
  if (missing.empty()) return;
  const std::vector<Binary> binaries = embedder.compile(spellings, architecture);
  for (size_t k = 0; k < missing.size(); ++k) {
    const Binary& binary = binaries[k];
    Handle module, function;
    pool.retrying(embedder, [&] { return cu.ModuleLoadData(&module, binary.image.c_str()); });
    pool.retrying(embedder,
                  [&] { return cu.ModuleGetFunction(&function, module, binary.symbol.c_str()); });
    const std::lock_guard guard(lock_);
    functions_[missing[k]] = function;
  }
}

hashrand::Verdict Context::take_verdict(const Embedder& embedder, CudaStream cuda_stream) {
  {
    const std::lock_guard guard(lock_);
    if (!verdicts_.empty()) {
      hashrand::Verdict verdict = verdicts_.back();
      verdicts_.pop_back();
      ++verdict.ticket;
      return verdict;
    }
  }
  u64 first;
  void* found;
  pool.retrying(embedder, [&] { return cu.MemAlloc(&first, 2 * sizeof(u64)); });
  pool.retrying(embedder, [&] { return cu.MemHostAlloc(&found, sizeof(u32), mapped_memory); });
  check(cu.MemsetD8Async(first, 0xff, 2 * sizeof(u64), cuda_stream));
  return {reinterpret_cast<u64*>(first), &(*static_cast<u32*>(found) = 0), 0};
}

void Context::give_back(const hashrand::Verdict& verdict) {
  const std::lock_guard guard(lock_);
  verdicts_.push_back(verdict);
}

Context* current_context() {
  start();
  Handle handle;
  u64 id;
  if (cu.CtxGetCurrent(&handle) || !handle || cu.CtxGetId(handle, &id)) return nullptr;
  const std::lock_guard guard(registry.lock);
  if (const auto found = registry.contexts.find(id); found != registry.contexts.end()) {
    return found->second;
  }
  int gpu;
  check(cu.CtxGetDevice(&gpu));
  Context* const context = new Context(handle, id, gpu);
  return registry.contexts[id] = context;
}

Home locate(const char* name, u64 address) {
  start();
  constexpr int wanted[] = {pointer_memory_type, pointer_context, pointer_gpu};
  u32 memory_type = 0;
  Home home;
  void* answers[] = {&memory_type, &home.context, &home.gpu};
  check(cu.PointerGetAttributes(3, wanted, answers, address));
  if (!memory_type) {
    fail(Error::value, name, " is not in GPU memory; was it freed, or its context destroyed?");
  }
  return home;
}

Home home_of(CudaStream cuda_stream) {
  start();
  Home home;
  check(cu.StreamGetCtx(cuda_stream, &home.context));
  return home;
}

Entered::Entered(Home home, bool may_stay) : context_(current_context()) {
  if (context_ && (home.context ? home.context == context_->handle
                                : home.gpu == any_gpu || home.gpu == context_->gpu)) {
    return;
  }
  const int gpu = home.gpu == any_gpu ? 0 : home.gpu;
  const Handle handle = home.context ? home.context : primary(gpu);
  is_borrowed_ = context_ || (gpu != 0 && !may_stay) || (home.context && handle != primary(gpu));
  check(is_borrowed_ ? cu.CtxPushCurrent(handle) : cu.CtxSetCurrent(handle));
  context_ = current_context();
  if (!context_) fail(Error::device, "the array's CUDA context has been destroyed");
}

Entered::~Entered() {
  Handle popped;
  if (is_borrowed_) cu.CtxPopCurrent(&popped);
}

u64 release_memory(const Embedder& embedder) {
  if (!has_started()) return 0;
  const Context* const own = current_context();
  std::unique_lock guard(registry.lock);
  const auto contexts = registry.contexts;
  guard.unlock();
  u64 released = 0;
  for (const auto& [id, context] : contexts) {
    if (context != own && !context->is_primary()) continue;
    released += Entered({context->gpu, context->handle})->pool.release(embedder);
  }
  return released;
}

}  // namespace native::gpu
