// What the module asks of hashrand's Python: whatever is rare, or belongs to another library.
// `connect` in hashrand/_native.pyi gives their signatures.
#pragma once

#include "core/embedder.h"
#include "python.h"

namespace native::bind {

#define HASHRAND_HOOKS(X)                                                                          \
  X(range_error) X(device_error) X(origin) X(dtypes) X(storages) X(as_storage) X(as_shape)         \
  X(as_index) X(as_real) X(as_count) X(as_bound) X(brief) X(foreign_view) X(mark_written)          \
  X(apart_from) X(to_host) X(start_gpu) X(compile) X(stream_handle) X(new_gpu_array)               \
  X(allocate_with) X(refuse_tracing) X(started_threads) X(overlap) X(draw_shard)

struct Hooks {
#define HASHRAND_HOOK(name) PyObject* name;
  HASHRAND_HOOKS(HASHRAND_HOOK)
};
inline Hooks hooks;

class PythonEmbedder final : public Embedder {
 public:
  explicit constexpr PythonEmbedder(int frames_to_user) : frames_to_user_(frames_to_user) {}

  void* unlock() const override;
  void relock(void* state) const override;
  void check_signals() const override;
  void warn(const char* message) const override;
  bool has_other_threads() const override;
  std::vector<Binary> compile(const std::vector<Spelling>& kernels,
                              int architecture) const override;

 private:
  int frames_to_user_;
};

// For a call that a Generator's method makes itself.
inline const PythonEmbedder python(2);

}  // namespace native::bind
