// Other libraries leave threads flushing denormals or rounding upward.
#pragma once

#include <cfenv>

namespace hashrand {

#if defined(__x86_64__)
class DefaultFloatMode {
 public:
  DefaultFloatMode() { __builtin_ia32_ldmxcsr(usual); }
  ~DefaultFloatMode() { __builtin_ia32_ldmxcsr(saved_); }

 private:
  static constexpr unsigned usual = 0x1f80;
  unsigned saved_ = __builtin_ia32_stmxcsr();
};
#else
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};
#endif

// By trial, since reading the mode waits for all earlier arithmetic. Doubling a denormal is an
// addition, which no processor of today is slow at.
__attribute__((always_inline)) inline bool is_float_mode_default() {
  static const volatile double denormal = 0x1p-1074, tiny = 0x1p-60;
  const double least = denormal, nudge = tiny;
  return least + least > 0 && 1 + nudge == 1 - nudge;
}

}  // namespace hashrand
