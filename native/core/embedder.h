// What the program around the runtime does for it. Nothing outside bind/ knows of Python.
#pragma once

#include <string>
#include <vector>

#include "error.h"

namespace native {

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

  // Only making a plan calls it. Running one never does.
  virtual Binary compile(const std::string& kernel, const std::vector<std::string>&, int) const {
    fail(Error::device, "there is no compiler for ", kernel);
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
