// Draws from an array of generators, and makes the states of one.
#pragma once

#include "batch_filler.h"

namespace hashrand {

// A key and a number for each lane of a keyed hash.
struct KeyList {
  static constexpr u32 room = Batch::most_varying;
  alignas(64) u64 keys[room + 8], sequences[room + 8], numbers[room + 8];

  HASHRAND_FN void set(u32 i, const State& state, u64 number) {
    keys[i] = state.key, sequences[i] = state.sequence, numbers[i] = number;
  }
  void hash(int engine, u32 domain, u32 count, Block* out) const {
    keyed_engines[engine](keys, sequences, numbers, 0, domain, count, out);
  }
};

// Takes batches whose positions are those of the States' one run.
class EachFiller {
 public:
  EachFiller(const native::Fill& job, BatchFiller& fill)
      : job_(job), loops_(*static_cast<const Loops*>(job.sampler.loops)),
        states_(static_cast<const Walk*>(job.walk)->states), fill_(fill) {}

  void operator()(const Batch& whole, char* out) {
    const u64 each = states_.each;
    const bool has_whole_rows = loops_.common && job_.prepared && each > 1;
    for (u32 done = 0, count; done < whole.count; done += count) {
      Batch part = whole;
      part.first += done;
      for (int p = 0; !job_.prepared && p < job_.sampler.parameter_count; ++p) {
        part.parameters[p].bits += part.parameters[p].varies * done;
      }
      char* const own = out + done * loops_.value_size;
      const u32 left = whole.count - done;
      const u64 offset = whole.positions ? 0 : part.first - states_.owner_of(part.first) * each;
      const u32 in_row = u32(lesser(u64(left), each - offset));
      if (whole.positions || (each < long_row && !has_whole_rows)) {
        fill_listed(part, count = lesser(left, KeyList::room), own);
      } else if (each < long_row && in_row == each) {
        fill_rows(part, count = lesser(left, KeyList::room) / u32(each) * u32(each), own);
      } else {
        const State state = states_.at(part.first);
        fill_.use_key(state.key, state.sequence);
        part.first = state.position, part.count = count = in_row;
        fill_(part, own);
      }
    }
  }

 private:
  static constexpr u64 long_row = 64;  // repays a batch of its own

  void fill_listed(Batch part, u32 count, char* out) {
    for (u32 i = 0; i < count; ++i) {
      const State state = states_.at(position_at(part, i));
      list_.set(i, state, state.position);
    }
    part.count = count;
    part.positions = list_.numbers, part.keys = list_.keys, part.sequences = list_.sequences;
    fill_(part, out);
  }

  // Each block that the rows need is hashed once, and transformed whole.
  void fill_rows(const Batch& part, u32 count, char* out) {
    const u32 each = u32(states_.each), rows = count / each;
    const int shift = __builtin_ctz(job_.sampler.values_per_block);
    const u64 first = states_.owner_of(part.first);
    const u32 in_block = (1u << shift) - 1;
    u32 starts[KeyList::room], blocks = 0;
    KeyList& list = list_;
    states_.for_each(first, first + rows, [&](u64 generator, StoredState stored) HASHRAND_LAMBDA {
      const State state = stored.load();
      const u32 lead = u32(state.position) & in_block, needed = (lead + each + in_block) >> shift;
      starts[generator - first] = (blocks << shift) + lead;
      // Two are listed even if one is needed, which spares the shortest rows a loop.
      list.set(blocks, state, state.position >> shift);
      list.set(blocks + 1, state, (state.position >> shift) + 1);
      for (u32 b = 2; __builtin_expect(b < needed, 0); ++b) {
        asm("");  // GCC's vectorised loop takes longer to start than this one to end
        list.set(blocks + b, state, (state.position >> shift) + b);
      }
      blocks += needed;
    });
    alignas(64) Block hashed[KeyList::room];
    alignas(64) char values[(Batch::most + 4) * sizeof(u64)];
    list_.hash(job_.engine, loops_.domain, blocks, hashed);
    if (loops_.common(job_.prepared, hashed, blocks, values)) return fill_listed(part, count, out);
    // Copies of a fixed length are quick. What they add, the next row overwrites.
    constexpr u64 step = 32;
    const u64 size = loops_.value_size, bytes = each * size;
    const u32 spilling = u32(lesser(u64(rows), (step + bytes - 1) / bytes));
    u32 r = 0;
    for (; bytes <= step && r < rows - spilling; ++r, out += bytes) {
      __builtin_memcpy(out, values + starts[r] * size, step);
    }
    for (; r < rows; ++r, out += bytes) __builtin_memcpy(out, values + starts[r] * size, bytes);
  }

  const native::Fill& job_;
  const Loops& loops_;
  const States states_;
  BatchFiller& fill_;
  KeyList list_;
};

// As make_states of kernels/states.cuh.
inline void make_states(int engine, const void* packed, int index_count, u64 begin, u64 end) {
  const Walk& walk = *static_cast<const Walk*>(packed);
  const int count = index_count ? index_count : 2;
  const Tiles tiles(walk, count, false, 1);
  LineReader reader(walk, tiles);
  KeyList list;
  alignas(64) Block blocks[KeyList::room];
  tiles.each(begin, end, [&](const Tile& tile) HASHRAND_LAMBDA {
    Batch batch;
    const u32 size = batch.count = tile.count;
    reader.read_parameters(tile.start, count, batch);
    const auto read = [&](int p, u64* to) {
      const Column column = batch.parameters[p];
      if (column.varies) return void(__builtin_memcpy(to, column.bits, size * sizeof(u64)));
      for (u64 i = 0, same = *column.bits; i < size; ++i) to[i] = same;
    };
    if (!index_count) {
      read(0, list.keys), read(1, list.sequences);
      for (u32 i = 0; i < size; ++i) list.sequences[i] += walk.address.key.sequence;
    } else if (walk.states.data) {
      reader.read_positions(tile.start, batch);
      for (u32 i = 0; i < size; ++i) list.set(i, walk.states[position_at(batch, i)].load(), 0);
    }
    char* const out = reinterpret_cast<char*>(walk.out.data + tile.start[of_out]);
    const auto child = [&](u64 i) HASHRAND_LAMBDA {
      return State{bit_cast<WordPair>(blocks[i]).first, 0, blocks[i].word[2], State::sound};
    };
    for (int p = 0; p < index_count; ++p) {
      for (u64 i = 0; p && i < size; ++i) {
        list.keys[i] = child(i).key, list.sequences[i] = bit_cast<WordPair>(blocks[i]).second;
      }
      read(p, list.numbers);
      if (p || walk.states.data) {
        list.hash(engine, domains::child, size, blocks);
      } else {
        hash_listed_blocks(engine, &walk.address.key, list.numbers, domains::child, size, blocks);
      }
    }
    for (u64 i = 0; i < size; ++i) {
      const State state =
          index_count ? child(i) : State{list.keys[i], 0, u32(list.sequences[i]), 0};
      const u64 pairs[] = {state.key, 0, state.sequence};
      HASHRAND_UNROLL
      for (u64 k = 0; k < 3; ++k) __builtin_memcpy(out + 8 * (3 * i + k), pairs + k, 8);
    }
    return true;
  });
}

}  // namespace hashrand
