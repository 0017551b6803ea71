// Sorts the indices of a line by their keys.
//
// An entry is one 64-bit word: as many leading key bits as fit above the index. Entries that agree
// in those bits are put in order by hashing their whole keys again.
#pragma once

#include <algorithm>
#include <vector>

#include "hash_one.h"
#include "hashrand/shuffle/sort_key.h"
#include "isa.h"

namespace native {

inline int bits_for(u64 count) { return count < 2 ? 0 : 64 - __builtin_clzll(count - 1); }

class LineKeys {
 public:
  // Tests pass a `mask` that is not all ones, to make keys crowd together and tie.
  LineKeys(const Isa& set, int engine, const hashrand::Lines& lines, const hashrand::Block& mask,
           u64 line)
      : set_(set),
        engine_(engine),
        lines_(lines),
        mask_(mask),
        first_(lines.first_position(line)) {}

  hashrand::SortKey whole(u64 index) const {
    hashrand::Block block = unmasked(index);
    for (int w = 0; w < 4; ++w) block.word[w] &= mask_.word[w];
    return {block, index};
  }

  // Calls visit(index, upper half of its key) for each index in [begin, end).
  template <class Visit> void for_each(u64 begin, u64 end, Visit visit) const {
    constexpr u32 run = 256;
    alignas(64) hashrand::Block blocks[run];
    const u64 mask = hashrand::join(mask_.word[1], mask_.word[0]);
    for (; begin < end; begin += run) {
      const u32 count = u32(std::min<u64>(run, end - begin));
      if (lines_.inner == 1) {
        set_.hash(engine_, &lines_.address.key, first_ + begin, hashrand::domains::sort_key, count,
                  blocks);
      } else {
        for (u32 i = 0; i < count; ++i) blocks[i] = unmasked(begin + i);
      }
      for (u32 i = 0; i < count; ++i) {
        visit(begin + i, hashrand::join(blocks[i].word[1], blocks[i].word[0]) & mask);
      }
    }
  }

 private:
  hashrand::Block unmasked(u64 index) const {
    const u64 n = first_ + index * lines_.inner;
    return hashrand::hash_one(engine_, lines_.address.key, n, hashrand::domains::sort_key);
  }

  const Isa& set_;
  int engine_;
  const hashrand::Lines& lines_;
  hashrand::Block mask_;
  u64 first_;
};

// Sorts entries that fit in the cache: a counting sort to about one a slot, then insertion.
class EntrySorter {
 public:
  explicit EntrySorter(u64 length) : index_mask_((u64(1) << bits_for(length)) - 1) {}

  u64 entry(u64 key_bits, u64 index) const { return (key_bits & ~index_mask_) | index; }

  // Writes the indices of `entries` in order, each in `out_size` bytes. `out` may be `entries`.
  void sort(const u64* entries, u64 count, const LineKeys& keys, char* out, int out_size) {
    const int shift = 63 - bits_for(count);
    sorted_.resize(count + 1);
    u64* const sorted = sorted_.data() + 1;  // the zero before it ends an insertion
    starts_.assign(u64(2) << bits_for(count), 0);
    for (u64 i = 0; i < count; ++i) ++starts_[entries[i] >> shift];
    u32 total = 0, fullest = 0;
    for (u32& start : starts_) {
      fullest = std::max(fullest, start);
      total += start;
      start = total - start;
    }
    for (u64 i = 0; i < count; ++i) sorted[starts_[entries[i] >> shift]++] = entries[i];

    if (fullest > 64) std::sort(sorted, sorted + count);  // insertion would be quadratic
    for (u64 i = 1; i < count; ++i) {
      // The first exchange has no branch, and a second is rare.
      const u64 low = std::min(sorted[i - 1], sorted[i]);
      sorted[i] = std::max(sorted[i - 1], sorted[i]);
      u64* place = sorted + i - 1;
      for (; low < place[-1]; --place) place[0] = place[-1];
      *place = low;
    }
    break_ties(sorted, count, keys);

    if (out_size == 4) {
      for (u64 i = 0; i < count; ++i) reinterpret_cast<u32*>(out)[i] = u32(sorted[i] & index_mask_);
    } else {
      for (u64 i = 0; i < count; ++i) reinterpret_cast<u64*>(out)[i] = sorted[i] & index_mask_;
    }
  }

 private:
  void break_ties(u64* sorted, u64 count, const LineKeys& keys) const {
    const u64 mask = index_mask_;
    for (u64 first = 0; first + 1 < count; ++first) {
      if ((sorted[first] ^ sorted[first + 1]) > mask) continue;
      u64 end = first + 2;
      while (end < count && (sorted[first] ^ sorted[end]) <= mask) ++end;
      std::sort(sorted + first, sorted + end,
                [&](u64 a, u64 b) { return keys.whole(a & mask) < keys.whole(b & mask); });
      first = end - 1;
    }
  }

  u64 index_mask_;
  std::vector<u64> sorted_;
  std::vector<u32> starts_;
};

}  // namespace native
