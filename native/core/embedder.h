// What the program around the runtime does for it. Nothing outside bind/ knows of Python.
#pragma once

#include <string>
#include <vector>

#include "error.h"

namespace native {

// A kernel as NVRTC must be told of it, and what comes back.
struct Spelling {
  std::string name;
  std::vector<std::string> headers;
};
struct Binary {
  std::string symbol, image;
};

class Embedder {
 public:
  // Around work that may take long, so that the program's other threads can run.
  virtual void* unlock() const { return nullptr; }
  virtual void relock(void*) const {}

  // Throws to stop the work.
  virtual void check_signals() const {}

  virtual void warn(const char*) const {}

  virtual bool has_other_threads() const { return true; }

  // Only making a plan calls it. Running one never does. The last argument is the architecture.
  virtual std::vector<Binary> compile(const std::vector<Spelling>& kernels, int) const {
    fail(Error::device, "there is no compiler for ", kernels[0].name);
  }
};

// For work on a helper thread, or that must not be stopped.
inline const Embedder nobody;

class Unlocked {
 public:
  explicit Unlocked(const Embedder& embedder) : embedder_(embedder), state_(embedder.unlock()) {}
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() { embedder_.relock(state_); }

  void check_signals() {
    struct Again {
      Unlocked& self;
      ~Again() { self.state_ = self.embedder_.unlock(); }
    } again = {*this};
    embedder_.relock(state_);
    embedder_.check_signals();
  }

 private:
  const Embedder& embedder_;
  void* state_;
};

}  // namespace native
