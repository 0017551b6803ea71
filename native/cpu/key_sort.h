// Sorts the indices of a line by their keys.
//
// An entry is one 64-bit word: as many leading key bits as fit above the index. Entries that agree
// in those bits are put in order by hashing their whole keys again.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/origin.h"
#include "hashrand/shuffle/sort_key.h"
#include "isa.h"

namespace native::cpu {

inline constexpr u64 cached_entries = 1 << 15;  // the longest line that is sorted in one piece

inline int bits_for(u64 count) { return count < 2 ? 0 : 64 - __builtin_clzll(count - 1); }

// The bits of an entry that hold its index.
inline u64 index_mask(u64 length) { return (u64(1) << bits_for(length)) - 1; }

inline u64 upper_half(const hashrand::Block& key) {
  return hashrand::join(key.word[1], key.word[0]);
}

// Calls use(size), with a constant for the usual sizes, so that copying an item is no call.
template <class Use> void with_item_size(u64 size, Use use) {
  switch (size) {
    case 1: return use(std::integral_constant<u64, 1>());
    case 2: return use(std::integral_constant<u64, 2>());
    case 4: return use(std::integral_constant<u64, 4>());
    case 8: return use(std::integral_constant<u64, 8>());
    case 16: return use(std::integral_constant<u64, 16>());
    default: return use(size);
  }
}

// Calls store(i, value, place(value)) for value = load(i), eight at each step. Where a load may not
// pass a store of unknown address, as in many virtual machines, one at a time is far slower.
template <class Load, class Place, class Store>
void in_groups(u64 count, Load load, Place place, Store store) {
  constexpr u64 size = 8;
  u64 i = 0;
  for (; i + size <= count; i += size) {
    u64 values[size], places[size];
    for (u64 k = 0; k < size; ++k) values[k] = load(i + k);
    for (u64 k = 0; k < size; ++k) places[k] = place(values[k]);
    for (u64 k = 0; k < size; ++k) store(i + k, values[k], places[k]);
  }
  for (; i < count; ++i) {
    const u64 value = load(i);
    store(i, value, place(value));
  }
}

class LineKeys {
 public:
  // Tests pass a `mask` that is not all ones, to make keys crowd together and tie.
  LineKeys(const SamplerLoops& set, int engine, const hashrand::Lines& lines,
           const hashrand::Block& mask, u64 line)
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

  // Calls store(index, key, place(key)) with the upper half of each key in [begin, end).
  template <class Place, class Store>
  void for_each(u64 begin, u64 end, Place place, Store store) const {
    constexpr u32 run = 256;
    alignas(64) hashrand::Block blocks[run];
    const u64 mask = upper_half(mask_);
    for (; begin < end; begin += run) {
      const u32 count = u32(std::min<u64>(run, end - begin));
      if (lines_.inner == 1) {
        set_.hash(engine_, &lines_.address.key, first_ + begin, hashrand::domains::sort_key, count,
                  blocks);
      } else {
        u64 positions[run];
        for (u32 i = 0; i < ((count + 15) & ~15u); ++i) {
          positions[i] = first_ + (begin + i) * lines_.inner;
        }
        set_.hash_listed(engine_, &lines_.address.key, positions, hashrand::domains::sort_key,
                         count, blocks);
      }
      in_groups(count, [&](u64 i) { return upper_half(blocks[i]) & mask; }, place,
                [=](u64 i, u64 key, u64 placed) { store(begin + i, key, placed); });
    }
  }

  // Those of the whole line.
  void write_entries(u64* entries) const {
    const u64 key_bits = ~index_mask(lines_.length);
    for_each(0, lines_.length, [=](u64 key) { return key & key_bits; },
             [=](u64 index, u64, u64 bits) { entries[index] = bits | index; });
  }

 private:
  hashrand::Block unmasked(u64 index) const {
    const u64 n = first_ + index * lines_.inner;
    return hash_one(engine_, lines_.address.key, n, hashrand::domains::sort_key);
  }

  const SamplerLoops& set_;
  int engine_;
  const hashrand::Lines& lines_;
  hashrand::Block mask_;
  u64 first_;
};

// Sorts entries that fit in the cache: a counting sort to about one a slot, then insertion.
class EntrySorter {
 public:
  explicit EntrySorter(u64 length) : index_mask_(index_mask(length)) {}

  // Then a sort of so many allocates nothing.
  void reserve(u64 count) {
    sorted_.reserve(count + 3);
    starts_.reserve(words_for(count));
  }

  // Writes the indices of `entries` in order, each in `out_size` bytes. `out` may be `entries`.
  void sort(const u64* entries, u64 count, const LineKeys& keys, char* out, int out_size) {
    sorted_.resize(count + 3);
    u64* const sorted = sorted_.data() + 3;  // the zeros before it end an insertion
    const bool is_crowded = is_few(count) ? deal<hashrand::u16>(entries, count, sorted)
                                          : deal<u32>(entries, count, sorted);
    if (is_crowded) std::sort(sorted, sorted + count);  // insertion would be quadratic
    insert_in_order(sorted, count);
    if (has_ties(sorted, count)) break_ties(sorted, count, keys);
    const u64 mask = index_mask_;
    if (out_size == 4) {
      for (u64 i = 0; i < count; ++i) reinterpret_cast<u32*>(out)[i] = u32(sorted[i] & mask);
    } else {
      for (u64 i = 0; i < count; ++i) reinterpret_cast<u64*>(out)[i] = sorted[i] & mask;
    }
  }

 private:
  static bool is_few(u64 count) { return count < 1 << 16; }
  static int slot_bits_for(u64 count) { return bits_for(count + count / 4 + 4); }
  static u64 words_for(u64 count) { return u64(1) << (slot_bits_for(count) - 1 - is_few(count)); }

  // Orders the entries by their slots, and says if any slot has many.
  template <class Start> bool deal(const u64* entries, u64 count, u64* sorted) {
    const int shift = 64 - slot_bits_for(count);
    starts_.assign(words_for(count), 0);
    Start* const starts = reinterpret_cast<Start*>(starts_.data());
    in_groups(count, [=](u64 i) { return entries[i]; }, [=](u64 entry) { return entry >> shift; },
              [=](u64, u64, u64 slot) { ++starts[slot]; });
    // Multiplying by `ones` gives the running sums of a word's counts, the first being lowest.
    constexpr u64 ones = ~u64(0) / Start(-1);
    constexpr int width = 8 * sizeof(Start);
    u64 total = 0, sizes = 0;
    for (u64& word : starts_) {
      const u64 counts = word;
      word = ((counts << width) + total) * ones;
      total += counts * ones >> (64 - width);
      sizes |= counts;
    }
    in_groups(count, [=](u64 i) { return entries[i]; },
              [=](u64 entry) { return starts[entry >> shift]++; },
              [=](u64, u64 entry, u64 place) { sorted[place] = entry; });
    return sizes & ~(63 * ones);
  }

  // By the sign of a difference, which vectorises.
  bool has_ties(const u64* sorted, u64 count) const {
    const u64 least = index_mask_ / 2 + 1;
    u64 signs = 0;
    for (u64 i = 1; i < count; ++i) signs |= (sorted[i - 1] ^ sorted[i]) / 2 - least;
    return signs >> 63;
  }

  // The largest two so far stay in registers, where exchanges need no branch. An entry seldom has
  // further to go.
  static void insert_in_order(u64* sorted, u64 count) {
    u64 written = 0, second = 0, top = 0;
    u64* const end = sorted + count;
    for (u64* next = sorted; next < end; ++next) {
      const u64 entry = *next, lower = entry < top ? entry : top;
      top ^= entry ^ lower;
      const u64 least = lower < second ? lower : second;
      second ^= lower ^ least;
      u64* place = next - 2;
      if (least < written) {
        for (; least < place[-1]; --place) place[0] = place[-1];
      } else {
        written = least;
      }
      *place = least;
    }
    end[-2] = second;
    end[-1] = top;
  }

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
  std::vector<u64> starts_;  // of the slots, several to a word
};

}  // namespace native::cpu
