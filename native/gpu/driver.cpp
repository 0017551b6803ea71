#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <mutex>

namespace native::gpu {
namespace {

enum State { unloaded, loaded, forked };
std::atomic<State> state{unloaded};

void load() {
  using Find = int (*)(const char*, void*, int, u64, int*);
  void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  const auto find =
      reinterpret_cast<Find>(library ? dlsym(library, "cuGetProcAddress_v2") : nullptr);
  if (!find)
    fail(Error::device, "NVIDIA's driver (libcuda.so.1) is missing, or older than CUDA 12");
  int found;
#define HASHRAND_FIND(name, version, ...)                                                          \
  if (find("cu" #name, &cu.name, version, 0, &found)) cu.name = nullptr;                           \
  if (!cu.name && version == 12000) fail(Error::device, "NVIDIA's driver lacks cu" #name);
  HASHRAND_DRIVER_FUNCTIONS(HASHRAND_FIND)
  check(cu.Init(0));
  pthread_atfork(nullptr, nullptr, [] { state = forked; });
  state = loaded;
}

}  // namespace

Driver cu;

const char* const forked_message =
    "CUDA had started before this process was forked, and cannot be used in the child: "
    "use multiprocessing's 'spawn' start method, or device='cpu'";

void start() {
  if (state == loaded) return;
  if (state == forked) fail(Error::device, forked_message);
  static std::mutex loading;
  const std::lock_guard guard(loading);
  if (state == unloaded) load();
}

bool has_started() { return state != unloaded; }

void fail_with(int status) {
  if (status == out_of_memory) fail(Error::memory, "the GPU is out of memory");
  const char *name = nullptr, *meaning = nullptr;
  cu.GetErrorName(status, &name);
  cu.GetErrorString(status, &meaning);
  fail(Error::device, name ? name : text("CUDA error ", status), ": ", meaning ? meaning : "");
}

bool is_capturing(CudaStream cuda_stream) {
  int capturing = 0;
  const int status = cu.StreamIsCapturing(cuda_stream, &capturing);
  return status == implicit_capture || (!status && capturing);
}

bool is_blocking(CudaStream cuda_stream) {
  u32 flags;
  check(cu.StreamGetFlags(cuda_stream, &flags));
  return !(flags & non_blocking_stream);
}

Handle mark(CudaStream cuda_stream) {
  Handle event;
  check(cu.EventCreate(&event, untimed_event));
  check(cu.EventRecord(event, cuda_stream));
  return event;
}

}  // namespace native::gpu
