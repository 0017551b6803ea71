// Sorts the elements of short lines, a tile of neighbouring lines at a time, so that the keys are
// hashed in runs along any axis.
#include <cstring>
#include <mutex>

#include "hash_run.h"
#include "sort_job.h"

namespace native::cpu {
namespace {

using hashrand::Block;

constexpr u64 tiny_length = 64;  // up to here, comparing all pairs beats sorting
constexpr u64 widest = 64;       // tiny lines in a tile

// The array is `slabs` matrices of `length` rows and `inner` columns, each column a line. A tile is
// some whole slabs, or some columns of one.
struct Tile {
  u64 slab, slabs, column, columns;

  u64 width() const { return slabs * columns; }
};

struct Tiling {
  u64 slabs, inner;
  bool is_tiny;  // otherwise a tile has one slab
  u64 tile_columns, tile_slabs, across;

  explicit Tiling(const Lines& lines)
      : slabs(lines.outer),
        inner(lines.inner),
        is_tiny(lines.length <= tiny_length && slabs * inner >= 4),
        tile_columns(std::min(inner, is_tiny ? widest : hashrand::batch)),
        tile_slabs(is_tiny ? std::min(slabs, widest / tile_columns) : 1),
        across((inner - 1) / tile_columns + 1) {}

  u64 count() const { return ((slabs - 1) / tile_slabs + 1) * across; }
  u64 width() const { return tile_slabs * tile_columns; }

  Tile operator[](u64 number) const {
    const u64 slab = number / across * tile_slabs, column = number % across * tile_columns;
    const u64 columns = std::min(tile_columns, inner - column);
    return {slab, std::min(tile_slabs, slabs - slab), column, columns};
  }
};

struct TileJob : SortJob {
  char* out;
  const char* values;
  u64 itemsize;
};

// One thread's work. It allocates only when it is made.
class TileSorter {
 public:
  TileSorter(const TileJob& job, const Tiling& tiling)
      : job_(job),
        length_(job.lines.length),
        inner_(job.lines.inner),
        is_tiny_(tiling.is_tiny),
        pitch_(pitch_for(length_)),
        entries_(allocate(8 * pitch_ * (is_tiny_ ? 1 : tiling.width()))),
        held_(allocate(job.itemsize * length_ * tiling.width())),
        sorter_(length_) {
    sorter_.reserve(length_);
  }

  void sort(const Tile& tile) {
    with_item_size(job_.itemsize, [&](auto size) {
      is_tiny_ ? sort_tiny(tile, size) : sort_by_entries(tile, size);
    });
  }

 private:
  using Ranks = short[tiny_length][widest];

  u64 first_element(const Tile& tile) const { return tile.slab * length_ * inner_ + tile.column; }
  u64* entries(u64 line) const { return static_cast<u64*>(entries_.get()) + line * pitch_; }

  LineKeys keys_of(const Tile& tile, u64 line) const {
    return job_.keys(tile.slab * inner_ + tile.column + line);
  }

  // Calls visit(first row, rows, their blocks) for the rows of all the tile's slabs.
  template <class Visit> void hash_rows(const Tile& tile, Visit visit) const {
    constexpr u64 run = 256;
    alignas(64) Block blocks[run];
    const u64 position = job_.lines.address.position + first_element(tile);
    const u64 all = tile.slabs * length_, at_once = tile.columns == inner_ ? run / inner_ : 1;
    for (u64 row = 0; row < all; row += at_once) {
      const u64 rows = std::min(at_once, all - row);
      job_.set.hash(job_.engine, &job_.lines.address.key, position + row * inner_,
                    hashrand::domains::sort_key, u32(rows * tile.columns), blocks);
      visit(row, rows, blocks);
    }
  }

  // Turns a line's entries into its order.
  void sort_entries(u64* entries, const LineKeys& keys) {
    sorter_.sort(entries, length_, keys, reinterpret_cast<char*>(entries), 8);
  }

  // Leaves each line's order in its entries.
  void order_lines(const Tile& tile) {
    const u64 columns = tile.columns, mask = upper_half(job_.mask) & ~index_mask(length_);
    hash_rows(tile, [&](u64 first, u64 rows, const Block* blocks) {
      const u64 pitch = pitch_;
      u64* const all = entries(0) + first;
      const auto write = [=](u64 r, u64 c) {
        all[c * pitch + r] = (upper_half(blocks[r * columns + c]) & mask) | (first + r);
      };
      for (u64 c = 0; c < columns && rows == 1; ++c) write(0, c);
      for (u64 c = 0; c < columns && rows > 1; ++c) {
        for (u64 r = 0; r < rows; ++r) write(r, c);
      }
    });
    for (u64 line = 0; line < columns; ++line) sort_entries(entries(line), keys_of(tile, line));
  }

  // The array is read and written a row at a time. Only the copy of the tile is read at random.
  template <class Size> void sort_by_entries(const Tile& tile, Size size) {
    constexpr u64 ahead = 8;  // rows
    order_lines(tile);
    const u64 length = length_, stride = inner_ * size;
    const u64 columns = tile.columns, row_bytes = columns * size, pitch = pitch_;
    const char* const from = job_.values + first_element(tile) * size;
    char* const to = job_.out + first_element(tile) * size;
    char* const held = static_cast<char*>(held_.get());
    const u64* const orders = entries(0);
    const auto fetch_row = [=](const char* row) {
      for (u64 byte = 0; byte < row_bytes + 63; byte += 64) __builtin_prefetch(row + byte);
    };
    const auto take = [=](u64 r, u64 c) {
      std::memcpy(to + r * stride + c * size, held + orders[c * pitch + r] * row_bytes + c * size,
                  size);
    };
    if (columns == inner_) {
      std::memcpy(held, from, length * row_bytes);
      for (u64 c = 0; c < columns; ++c) {
        for (u64 r = 0; r < length; ++r) take(r, c);
      }
      return;
    }
    for (u64 r = 0; r < length; ++r) {
      fetch_row(from + std::min(r + ahead, length - 1) * stride);
      std::memcpy(held + r * row_bytes, from + r * stride, row_bytes);
    }
    for (u64 r = 0; r < length; ++r) {
      fetch_row(to + std::min(r + ahead, length - 1) * stride);
      for (u64 c = 0; c < columns; ++c) take(r, c);
    }
  }

  template <class Size> void sort_tiny(const Tile& tile, Size size) {
    const u64 length = length_, stride = inner_ * size;
    const u64 width = tile.width(), columns = tile.columns;
    short hashed[tiny_length * widest];
    const u32 mask = job_.mask.word[0];
    hash_rows(tile, [&](u64 first, u64 rows, const Block* blocks) {
      short* const own = hashed + first * columns;
      for (u64 i = 0; i < rows * columns; ++i) {
        own[i] = short((blocks[i].word[0] & mask) >> 16 ^ 0x8000);  // vectors compare with a sign
      }
    });
    alignas(64) Ranks keys, ranks;
    u64 starts[widest];  // where each line begins, in elements from the tile's first
    for (u64 slab = 0, line = 0; slab < tile.slabs; ++slab) {
      for (u64 c = 0; c < columns; ++c) starts[line++] = slab * length * columns + c;
    }
    for (u64 r = 0; r < length; ++r) {
      if (width < widest) std::fill_n(keys[r], widest, 0);
      for (u64 line = 0; line < width; ++line) keys[r][line] = hashed[starts[line] + r * columns];
    }
    rank_tiny(tile, keys, ranks);

    const char* const from = job_.values + first_element(tile) * size;
    char* const to = job_.out + first_element(tile) * size;
    char* const held = static_cast<char*>(held_.get());
    for (u64 r = 0; r < length; ++r) {
      for (u64 line = 0; line < width; ++line) {
        std::memcpy(held + (ranks[r][line] * width + line) * size,
                    from + starts[line] * size + r * stride, size);
      }
    }
    for (u64 r = 0; r < length; ++r) {
      for (u64 line = 0; line < width; ++line) {
        std::memcpy(to + starts[line] * size + r * stride, held + (r * width + line) * size, size);
      }
    }
  }

  // Compares the keys' leading 16 bits, with a line in each lane of a vector.
  void rank_tiny(const Tile& tile, const Ranks& keys, Ranks& ranks) {
    typedef short Lanes __attribute__((vector_size(16)));
    constexpr u64 lanes = 8, vectors = 4;
    const u64 length = length_;
    for (u64 first = 0; first < tile.width(); first += lanes * vectors) {
      const auto row = [&](u64 r) { return reinterpret_cast<const Lanes*>(keys[r] + first); };
      Lanes pairs[vectors] = {};
      for (u64 r = 0; r < length; ++r) {
        Lanes below[vectors] = {};
        for (u64 other = 0; other < length; ++other) {
          for (u64 v = 0; v < vectors; ++v) below[v] -= row(other)[v] < row(r)[v];
        }
        for (u64 v = 0; v < vectors; ++v) {
          pairs[v] += reinterpret_cast<Lanes*>(ranks[r] + first)[v] = below[v];
        }
      }
      // A tie is a pair that neither side counted.
      for (u64 k = 0; k < std::min(lanes * vectors, tile.width() - first); ++k) {
        if (u64(pairs[k / lanes][k % lanes]) == length * (length - 1) / 2) continue;
        const LineKeys whole = keys_of(tile, first + k);
        whole.write_entries(entries(0));
        sort_entries(entries(0), whole);
        for (u64 rank = 0; rank < length; ++rank) ranks[entries(0)[rank]][first + k] = short(rank);
      }
    }
  }

  const TileJob& job_;
  u64 length_, inner_;
  bool is_tiny_;
  u64 pitch_;
  HostMemory entries_, held_;
  EntrySorter sorter_;
};

}  // namespace

void HostQueue::sort_values(const Lines& lines, u64 out, u64 itemsize, u64 values) {
  if (lines.origin.states) {
    return for_each_generator(lines, [=](HostQueue& queue, const Lines& own, u64 first) {
      queue.sort_values(own, out + first * itemsize, itemsize, values + first * itemsize);
    });
  }
  const TileJob job = {SortJob(lines, *this), reinterpret_cast<char*>(out),
                       reinterpret_cast<char*>(values), itemsize};
  if (lines.length > cached_entries) return sort_long_values(job, job.out, itemsize, job.values);
  const Tiling tiling(lines);
  const u64 grain = (1 << 16) / (tiling.width() * lines.length) + 1;
  const Workers& workers = job.workers;

  // Memory must run out before anything is written, if it does.
  std::vector<TileSorter> sorters;
  std::vector<TileSorter*> idle;
  const u64 threads = std::clamp<u64>(workers.threads, 1, (tiling.count() - 1) / grain + 1);
  sorters.reserve(threads);
  while (idle.size() < threads) idle.push_back(&sorters.emplace_back(job, tiling));
  std::mutex lock;
  workers.share(tiling.count(), grain, [&](u64 begin, u64 end) {
    std::unique_lock guard(lock);
    TileSorter* const sorter = idle.back();
    idle.pop_back();
    guard.unlock();
    for (u64 number = begin; number < end; ++number) sorter->sort(tiling[number]);
    guard.lock();
    idle.push_back(sorter);
  });
}

}  // namespace native::cpu
