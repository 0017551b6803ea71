// The catalogue of samplers of rows for one instruction set, made as in samplers.isa.cpp.
#include "rows.h"

#define HASHRAND_ROW_SAMPLER(Type) HASHRAND_LIST(Type)
#include "listing.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/row_samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

#include "engines.h"

namespace hashrand {
namespace {

template <class S, class Out> void fill_as(int engine, const RowWalk& rows, u64 begin, u64 end) {
  BatchedStream stream(engine, rows.walk.address.key);
  for (u64 index = begin; index < end; ++index) {
    for (u64 piece = 0; piece < pieces_per_row<S>(rows); ++piece) {
      fill_row<S, Out>(rows, index, piece, StreamHandle{&stream});
    }
  }
}

template <class S> void fill(int engine, const void* packed, u64 begin, u64 end) {
  const RowWalk& rows = *static_cast<const RowWalk*>(packed);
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

template <class S> const char* find_fault(const void* packed, u64 begin, u64 end) {
  for (u64 index = begin; index < end; ++index) {
    const Row row(*static_cast<const RowWalk*>(packed), index);
    if (const char* fault = S::fault(row)) return fault;
  }
  return nullptr;
}

void factor(const void* packed, bool wide) {
  const Factoring job = *static_cast<const Factoring*>(packed);
  wide ? factor_covariance<double>(job, OneThread()) : factor_covariance<float>(job, OneThread());
}

template <class Entry> struct Described {
  using S = typename Entry::Sampler;
  static constexpr native::RowSampler value = {Entry::name, Entry::header, fill<S>, find_fault<S>};
};

}  // namespace
}  // namespace hashrand

constexpr native::RowCatalogue native::row_catalogues::HASHRAND_ISA = {
    hashrand::Catalogue<hashrand::Described, first_listed, listed_count>::entries,
    listed_count,
    hashrand::factor,
};
