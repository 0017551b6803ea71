// The catalogue of samplers of rows for one instruction set, made as in samplers.isa.cpp.
#define HASHRAND_ROW_SAMPLER(Type) HASHRAND_LIST(Type)
#include "listing.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/row_samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "row_loops.h"

namespace hashrand {
namespace {

template <class S, class Out> void fill_as(int engine, const RowWalk& rows, u64 begin, u64 end) {
  BatchedStream stream(engine, rows.walk.address.key);
  for (u64 index = begin; index < end; ++index) {
    for (u64 piece = 0; piece < pieces_per_row<S>(rows); ++piece) {
      fill_row<S, Out>(Row(rows, index), piece, StreamHandle{&stream});
    }
  }
}

template <class S> void fill_singly(int engine, const RowWalk& rows, u64 begin, u64 end) {
  if constexpr (is_floating<typename S::Value>) {
    fill_as<S, typename S::Value>(engine, rows, begin, end);
  } else {
    switch (size_of(rows.walk.out.storage)) {
      case 1: return fill_as<S, u8>(engine, rows, begin, end);
      case 2: return fill_as<S, u16>(engine, rows, begin, end);
      case 4: return fill_as<S, u32>(engine, rows, begin, end);
      default: return fill_as<S, u64>(engine, rows, begin, end);
    }
  }
}

template <class S> u64 find_fault(const void* packed, u64 begin, u64 end, native::Fault* found) {
  for (u64 index = begin; index < end; ++index) {
    if (const Fault fault = S::fault(Row(*static_cast<const RowWalk*>(packed), index))) {
      *found = {fault.text, fault.is_overflow, fault.column};
      return index;
    }
  }
  return static_cast<const RowWalk*>(packed)->walk.count;
}

template <class S>
HASHRAND_COLD void fill_from_one(int engine, const native::WideLoops* wide, const RowWalk& rows,
                                 u64 begin, u64 end) {
  while (begin < end) {
    const RowJob job = {engine, wide, rows, begin, lesser(end, begin + ManyRows<S>::most)};
    native::Fault fault;
    if (ManyRows<S>::suits(job) &&
        (rows.walk.is_checked ||
         find_fault<S>(&rows, begin, job.end, &fault) == rows.walk.count)) {
      ManyRows<S>::fill(job);
    } else {
      fill_singly<S>(engine, rows, begin, job.end);
    }
    begin = job.end;
  }
}

template <class S>
void fill(int engine, const native::WideLoops* wide, const void* packed, u64 begin, u64 end) {
  const RowWalk& rows = *static_cast<const RowWalk*>(packed);
  const States& states = rows.walk.states;
  if (!states.data) return fill_from_one<S>(engine, wide, rows, begin, end);
  RowWalk own = rows;
  const u64 rows_each = states.each / rows.length;
  for (u64 generator = begin / rows_each; begin < end; begin = ++generator * rows_each) {
    const State state = states[generator].load();
    own.walk.address = {Key(state.key, state.sequence), state.position - generator * states.each};
    fill_from_one<S>(engine, wide, own, begin, lesser(end, (generator + 1) * rows_each));
  }
}

// One thread that looks up from its work wherever a team would wait.
struct PausingThread : OneThread {
  native::Pause& pause;

  bool any(bool flag) const { return pause(), flag; }
};

void factor(const void* packed, bool wide, native::Pause& pause) {
  const Factoring job = *static_cast<const Factoring*>(packed);
  const PausingThread team = {{}, pause};
  wide ? factor_covariance<double>(job, team) : factor_covariance<float>(job, team);
}

template <class Entry> struct Described {
  using S = typename Entry::Sampler;
  static constexpr native::RowFunctions functions = {fill<S>, find_fault<S>};
  static constexpr native::Sampler value = {
      Entry::name, Entry::header, native::Sampler::per_row, S::parameter_count, &functions,
      {S::tiling.kernel, S::tiling.shortest, S::tiling.longest}};
};

}  // namespace
}  // namespace hashrand

constexpr native::RowLoops native::HASHRAND_ISA::rows = {
    hashrand::Catalogue<hashrand::Described, first_listed, listed_count>::entries,
    listed_count,
    hashrand::factor,
};
