// The CUDA driver, loaded at its first use, so that nothing links against CUDA or needs its
// headers.
#pragma once

#include "core/view.h"

namespace native::gpu {

using Handle = void*;  // a context, event, module or function

// X(name, the CUDA version whose form this is, parameters...)
#define HASHRAND_DRIVER_FUNCTIONS(X)                                                               \
  X(Init, 12000, u32)                                                                              \
  X(GetErrorName, 12000, int, const char**)                                                        \
  X(GetErrorString, 12000, int, const char**)                                                      \
  X(DeviceGetCount, 12000, int*)                                                                   \
  X(DeviceGetAttribute, 12000, int*, int, int)                                                     \
  X(DeviceTotalMem, 12000, u64*, int)                                                              \
  X(DevicePrimaryCtxRetain, 12000, Handle*, int)                                                   \
  X(DevicePrimaryCtxGetState, 12000, int, u32*, int*)                                              \
  X(CtxGetCurrent, 12000, Handle*)                                                                 \
  X(CtxGetId, 12000, Handle, u64*)                                                                 \
  X(CtxGetDevice, 12000, int*)                                                                     \
  X(CtxSetCurrent, 12000, Handle)                                                                  \
  X(CtxPushCurrent, 12000, Handle)                                                                 \
  X(CtxPopCurrent, 12000, Handle*)                                                                 \
  X(CtxSynchronize, 12000, void)                                                                   \
  X(CtxRecordEvent, 12050, Handle, Handle)                                                         \
  X(PointerGetAttributes, 12000, u32, const int*, void**, u64)                                     \
  X(MemAlloc, 12000, u64*, u64)                                                                    \
  X(MemFree, 12000, u64)                                                                           \
  X(MemAllocAsync, 12000, u64*, u64, CudaStream)                                                   \
  X(MemFreeAsync, 12000, u64, CudaStream)                                                          \
  X(MemHostAlloc, 12000, void**, u64, u32)                                                         \
  X(MemsetD8Async, 12000, u64, unsigned char, u64, CudaStream)                                     \
  X(MemcpyHtoDAsync, 12000, u64, const void*, u64, CudaStream)                                     \
  X(MemcpyDtoHAsync, 12000, void*, u64, u64, CudaStream)                                           \
  X(StreamGetCtx, 12000, CudaStream, Handle*)                                                      \
  X(StreamGetId, 12000, CudaStream, u64*)                                                          \
  X(StreamGetFlags, 12000, CudaStream, u32*)                                                       \
  X(StreamIsCapturing, 12000, CudaStream, int*)                                                    \
  X(StreamQuery, 12000, CudaStream)                                                                \
  X(StreamSynchronize, 12000, CudaStream)                                                          \
  X(StreamWaitEvent, 12000, CudaStream, Handle, u32)                                               \
  X(ThreadExchangeStreamCaptureMode, 12000, int*)                                                  \
  X(EventCreate, 12000, Handle*, u32)                                                              \
  X(EventRecord, 12000, Handle, CudaStream)                                                        \
  X(EventQuery, 12000, Handle)                                                                     \
  X(EventSynchronize, 12000, Handle)                                                               \
  X(EventElapsedTime, 12000, float*, Handle, Handle)                                               \
  X(EventDestroy, 12000, Handle)                                                                   \
  X(ModuleLoadData, 12000, Handle*, const void*)                                                   \
  X(ModuleGetFunction, 12000, Handle*, Handle, const char*)                                        \
  X(FuncSetAttribute, 12000, Handle, int, int)                                                     \
  X(OccupancyMaxActiveBlocksPerMultiprocessor, 12000, int*, Handle, int, u64)                      \
  X(LaunchCooperativeKernel, 12000, Handle, u32, u32, u32, u32, u32, u32, u32, CudaStream, void**) \
  X(LaunchKernel, 12000, Handle, u32, u32, u32, u32, u32, u32, u32, CudaStream, void**, void**)

// A function that is newer than the driver is null.
struct Driver {
#define HASHRAND_DECLARE(name, version, ...) int (*name)(__VA_ARGS__);
  HASHRAND_DRIVER_FUNCTIONS(HASHRAND_DECLARE)
};
extern Driver cu;

// From CUDA's documentation.
enum Status { out_of_memory = 2, not_ready = 600, implicit_capture = 906 };
enum DeviceAttribute {
  processor_count = 16, memory_kilohertz = 36, memory_bus_bits = 37,
  compute_major = 75, compute_minor = 76, most_shared_bytes = 97,
};
enum FunctionAttribute { most_dynamic_shared_bytes = 8 };
enum PointerAttribute { pointer_context = 1, pointer_memory_type = 2, pointer_gpu = 9 };
enum Flag {
  non_blocking_stream = 1, timed_event = 0, untimed_event = 2, mapped_memory = 2,
  relaxed_capture = 2,
};

extern const char* const forked_message;

// Loads the driver if need be. It refuses a child that was forked since.
void start();
bool has_started();

[[noreturn]] void fail_with(int status);
inline void check(int status) {
  if (status) fail_with(status);
}

// Whether work sent to it would enter or break a graph's capture.
bool is_capturing(CudaStream cuda_stream);

// Whether the legacy stream waits for it by itself.
bool is_blocking(CudaStream cuda_stream);

// A new event, which marks the work that is on the stream now.
Handle mark(CudaStream cuda_stream);

// While it lives, this thread may allocate and wait without breaking another thread's capture.
class BesideCaptures {
 public:
  BesideCaptures() { cu.ThreadExchangeStreamCaptureMode(&mode_); }
  ~BesideCaptures() { cu.ThreadExchangeStreamCaptureMode(&mode_); }

 private:
  int mode_ = relaxed_capture;
};

}  // namespace native::gpu
