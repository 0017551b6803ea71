// The pure functions of a key, which is states that no call moves. hashrand/_keyed has checked the
// arguments and given every array its full number of axes, of which those of length 1 broadcast.
#pragma once

#include <string_view>

#include "draw.h"

namespace native {

struct KeyedCall {
  std::string name;  // a law's, or one of the few in keyed.cpp
  int engine = 0, count = 0;
  Argument values[max_arguments];

  void add(const Argument& value) {
    if (count == max_arguments) fail(Error::value, name, " has too many arguments");
    values[count++] = value;
  }
};

// Only before any call that names it.
void name_law(std::string name, const Law& law);

// `out` is contiguous, and all the arrays are resident.
void run_keyed(Queue& queue, const KeyedCall& call, const View& key, const View& out);

}  // namespace native
