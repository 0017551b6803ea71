// A generator's whole state: which stream it reads, and how far it has got. The GIL guards it.
#pragma once

#include "core/origin.h"
#include "hooks.h"

namespace native::bind {

struct Cursor {
  Origin stream;   // its position is unused
  Count position;  // up to 2^64

  // From an Origin of hashrand/_core/origin.py.
  explicit Cursor(PyObject* origin)
      : stream{int(as_i64(item(origin, 0))), as_u64(item(origin, 1)), u32(as_u64(item(origin, 2))),
               0},
        position(as_count(item(origin, 3))) {}
  explicit Cursor(const Origin& origin) : stream(origin), position(origin.position) {}

  Origin origin() const { return {stream.engine, stream.key, stream.sequence, u64(position)}; }

  // Claims `count` positions, and returns the cursor as it was.
  Cursor take(Count count) {
    if (position + count > stream_end) {
      fail(Error::range, "taking ", spelled(count), " from position ", spelled(position),
           " would pass the stream's end, 2**64");
    }
    const Cursor start = *this;
    position += count;
    return start;
  }

  // Undoes a `take`, unless another thread has taken later positions.
  void give_back(const Cursor& start, Count count) {
    const bool is_same_stream = stream.engine == start.stream.engine &&
                                stream.key == start.stream.key &&
                                stream.sequence == start.stream.sequence;
    if (is_same_stream && position == start.position + count) position = start.position;
  }

 private:
  static std::string spelled(Count count) {
    return count < stream_end ? text(u64(count)) : count == stream_end ? "2**64" : "over 2**64";
  }
};

inline Ref to_python(const Cursor& cursor) {
  const Origin& stream = cursor.stream;
  return call(hooks.origin, stream.engine, stream.key, stream.sequence, cursor.position);
}

// An Origin, or the Origins of hashrand/_ops/states.py, which must outlive the result.
inline Origin as_origin(PyObject* origin) {
  if (PyTuple_Size(origin) != 2) return Cursor(origin).origin();
  return {int(as_i64(item(origin, 0))), 0, 0, 0, &Boxed<hashrand::States>::of(item(origin, 1))};
}

}  // namespace native::bind
