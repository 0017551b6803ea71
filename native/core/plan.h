// A request laid out for a device. A plan holds no key, position or array, so it can be run again
// with others.
#pragma once

#include <cstring>

#include "hashrand/row.h"
#include "origin.h"
#include "request.h"

namespace native {

// Holds a T that its owner fills in part, where constructing it whole would take too long.
template <class T> union Unset {
  T value;

  Unset() {}
  T* operator->() { return &value; }
  const T* operator->() const { return &value; }
};

// Of 2 or more.
hashrand::Divisor divisor(u64 length);

// The addresses of a request's arrays.
struct Pointers {
  u64 out = 0, parameters[max_parameters] = {}, indices = 0;
  hashrand::Gate gate;

  explicit Pointers(const Request& request);
};

struct Plan {
  enum Purpose { to_fill, to_check };
  enum Order { c_order, memory_order };  // of the walk's axes; rows are always in C order

  const Sampler* sampler;
  Storage dtype;
  bool is_prepared;
  bool is_one_run;  // its positions are consecutive, in the walk's order
  bool is_dense;    // so are its results in memory, and it is prepared

  // A GPU's choice.
  struct {
    void* function;
    u32 blocks, threads, rounds;
  } launch;

  Unset<hashrand::RowWalk> layout;  // only `walk` is set, unless the sampler is per row
  Prepared prepared;

  // A check visits each element of the parameters once, and has no result.
  Plan(const Request& request, Purpose purpose, Order order = c_order);

  const hashrand::Walk& walk() const { return layout->walk; }

  void copy_sampler(Prepared& to) const {
    if (is_prepared) std::memcpy(&to, &prepared, sampler->prepared_size);
  }

  // The layout as a loop or a kernel takes it.
  void complete(hashrand::Walk& walk, const Origin& origin, const Pointers& pointers) const;
  void complete(hashrand::RowWalk& rows, const Origin& origin, const Pointers& pointers) const;
};

// The walk of a fill, in C order.
inline void lay_out(hashrand::Walk& walk, const Request& request, const Origin& origin) {
  Plan(request, Plan::to_fill).complete(walk, origin, Pointers(request));
}

}  // namespace native
