// The generators that read an item's user blocks in order: one engine call for four words.
#pragma once

#include "drawing.h"

namespace hashrand {
namespace detail {

// It copies the key, so a generator may outlive its reservation. The copy of a kernel's argument
// is compiled away, and the round keys stay in constant memory.
template <class Engine> struct OwnStream {
  Key key;

  HASHRAND_FN Block block(u64 n, u32 domain) const {
    return StreamView<Engine>{&key}.block(n, domain);
  }
};

}  // namespace detail

template <class Engine>
struct CounterRng : Words<detail::OwnStream<Engine>>, Drawing<CounterRng<Engine>> {
  HASHRAND_FN CounterRng(const Reservation& reservation, u64 item)
      : Words<detail::OwnStream<Engine>>({reservation.key_for<Engine>()},
                                         reservation.position(item), domains::first_user) {}
};

using PhiloxRng = CounterRng<Philox>;
using Md5Rng = CounterRng<Md5>;

}  // namespace hashrand
