// One block from an engine chosen at run time, for callers that a batch would not repay.
#pragma once

#include "hashrand/engines.h"
#include "hashrand/stream.h"

namespace hashrand {

// `engine` is its place in ENGINES of hashrand/_cursor.py.
inline Block hash_one(int engine, const Key& key, u64 n, u32 domain) {
  if (engine == 0) return StreamView<Philox>{&key}.block(n, domain);
  return StreamView<Md5>{&key}.block(n, domain);
}

}  // namespace hashrand
