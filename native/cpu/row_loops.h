// Fills many rows side by side, so that their variates are drawn in batches.
#pragma once

#include "hashrand/row_samplers.h"
#include "sampler_loops.h"

namespace hashrand {

// Rows [begin, end) of a walk.
struct RowJob {
  int engine;
  const native::WideLoops* wide;
  const RowWalk& rows;
  u64 begin, end;

  Batch listed(const u64* positions, u32 count) const {
    return {engine, &rows.walk.address.key, count, 0, positions, {}};
  }
};

// Goes from row to row, mostly by additions.
class RowCursor {
 public:
  RowCursor(const RowWalk& rows, u64 index) : row_(rows, index), index_(index) { look_ahead(); }

  const Row& operator*() const { return row_; }
  const Row* operator->() const { return &row_; }
  u64 index() const { return index_; }
  u64 out() const { return row_.rows.walk.out.data + row_.place.out; }

  // It must not pass the last row.
  HASHRAND_FN void advance() {
    const Walk& walk = row_.rows.walk;
    if (++index_ == run_end_) {
      row_.place = walk.place<max_parameters>(index_);
      return look_ahead();
    }
    const u64 last = walk.axes - 1;
    row_.place.position += walk.position_strides[last];
    row_.place.out += walk.out.strides[last];
    for (int p = 0; p < 2; ++p) row_.place.parameters[p] += walk.parameters[p].strides[last];
  }

 private:
  void look_ahead() {
    const Walk& walk = row_.rows.walk;
    const u64 last = walk.axes - 1, length = walk.shape[last];
    bool is_even = !walk.gather.indices.strides[last];
    for (int p = 2; p < max_parameters; ++p) is_even &= !walk.parameters[p].strides[last];
    run_end_ = !is_even ? index_ + 1 : index_ < length ? length : (index_ / length + 1) * length;
  }

  Row row_;
  u64 index_, run_end_;
};

template <class Visit> HASHRAND_FN void each_row(const RowWalk& rows, u64 begin, u64 end,
                                                 Visit visit) {
  for (RowCursor row(rows, begin);; row.advance()) {
    visit(row);
    if (row.index() + 1 == end) return;
  }
}

// A row's parameter, with no switch on the commonest dtypes.
template <class T> HASHRAND_FN T element_at(const Operand& operand, i64 offset) {
  constexpr Storage usual = is_same<T, F64> ? Storage::float64 : Storage::int64;
  if (operand.storage == usual) return operand.element(offset, usual).template as<T>();
  return operand.element(offset, operand.storage).template as<T>();
}

// Each has suits(job), and fill(job) for up to `most` rows that have no fault.
template <class S> struct ManyRows;

template <class T> struct ManyRows<Dirichlet<T>> {
  using S = Dirichlet<T>;
  static constexpr u64 most = 1024;

  static bool suits(const RowJob& job) {
    return job.wide && (job.end - job.begin) * job.rows.length >= 4;
  }

  // Variates that wait for a batch to fill.
  class Pending {
   public:
    Pending(const RowJob& job, const void* steps) : job_(job), steps_(steps) {}

    HASHRAND_FN void add(const RowCursor& row) {
      const RowInput alpha = row->parameter(0);
      const i64 out_step = job_.rows.out_step;
      const u64 position = row->place.position, out = row.out(), length = row->length;
      for (u64 j = 0; j < length;) {
        u32 i = count_;
        for (const u64 end = lesser(length, j + room - i); j < end; ++j, ++i) {
          positions_[i] = position + j;
          places_[i] = out + j * out_step;
          alphas_[i] = element_at<F64>(alpha.operand, alpha.offset + j * alpha.step).bits();
        }
        if ((count_ = i) == room) draw();
      }
    }

    // Rows with one vector of alphas go a column at a time, so that a batch has one law.
    void add_alike(const u64* positions, const u64* outs, u32 count, const RowInput& alpha) {
      for (u64 j = 0; j < job_.rows.length; ++j) {
        const u64 shape = alpha.at<F64>(j).bits(), offset = j * job_.rows.out_step;
        for (u32 first = 0; first < count; first += room) {
          const u32 size = count_ = lesser(count - first, room);
          for (u32 i = 0; i < size; ++i) {
            positions_[i] = positions[first + i] + j, places_[i] = outs[first + i] + offset;
            alphas_[i] = shape;
          }
          draw();
        }
      }
    }

    void draw() {
      if (!count_) return;
      u64 differences = 0;
      for (u32 i = 0; i < count_; ++i) differences |= alphas_[i] ^ alphas_[0];
      const u64 scale = F64(1).bits();
      Batch batch = job_.listed(positions_, count_);
      batch.parameters[0] = {alphas_, Column::real, differences != 0};
      batch.parameters[1] = {&scale, Column::real, false};
      T values[room];
      job_.wide->fill(steps_, batch, values);
      for (u32 i = 0; i < batch.count; ++i) *reinterpret_cast<T*>(places_[i]) = values[i];
      count_ = 0;
    }

   private:
    static constexpr u32 room = Batch::most_varying;
    const RowJob& job_;
    const void* steps_;
    u32 count_ = 0;
    u64 positions_[room], alphas_[room], places_[room];
  };

  static void fill(const RowJob& job) {
    constexpr bool is_double = is_same<T, double>;
    Pending plain(job, job.wide->gamma[is_double]), logs(job, job.wide->log_gamma[is_double]);
    bool in_logs[most], are_alike = job.end - job.begin >= 128 && job.rows.length <= 8;
    for (u64 a = 0; a < job.rows.walk.axes; ++a) {
      are_alike &= !job.rows.walk.parameters[0].strides[a];
    }
    u64 positions[most], outs[most];
    i64 known = 0;  // the offset of the row before's alphas
    each_row(job.rows, job.begin, job.end, [&](const RowCursor& row) {
      const u64 r = row.index() - job.begin;
      in_logs[r] = r && known == row->place.parameters[0] ? in_logs[r - 1] : S::all_small(*row);
      known = row->place.parameters[0];
      positions[r] = row->place.position, outs[r] = row.out();
      if (!are_alike) (in_logs[r] ? logs : plain).add(row);
    });
    if (are_alike) {
      const RowInput alpha = Row(job.rows, job.begin).parameter(0);
      (in_logs[0] ? logs : plain).add_alike(positions, outs, u32(job.end - job.begin), alpha);
    }
    plain.draw();
    logs.draw();
    each_row(job.rows, job.begin, job.end, [&](const RowCursor& row) {
      const RowOutput<T> out = {row.out(), job.rows.out_step};
      const u64 length = row->length;
      if (in_logs[row.index() - job.begin]) S::leave_logs(*row, S::largest(*row, out), out);
      const Real<T> sum = S::total(length, out);
      if (out.step == sizeof(T)) {
        for (u64 j = 0; j < length; ++j) (&out[0])[j] = (Real<T>((&out[0])[j]) / sum).raw;
      } else {
        for (u64 j = 0; j < length; ++j) out[j] = (Real<T>(out[j]) / sum).raw;
      }
    });
  }
};

// Rows in which each count depends on those before it go a column at a time. A Chain is a row's
// state. Its `next` writes a column's parameters, and says if there is anything to draw.
template <class Chain> struct ManyChains {
  static constexpr u64 most = 128;

  static bool suits(const RowJob& job) { return job.wide && job.end - job.begin >= 4; }

  static void fill(const RowJob& job) {
    const RowWalk& rows = job.rows;
    const Operand operand = rows.walk.parameters[Chain::parameter];
    const u32 count = u32(job.end - job.begin);
    Chain chains[most];
    u64 firsts[most], outs[most];
    i64 offsets[most];
    each_row(rows, job.begin, job.end, [&](const RowCursor& row) {
      const u64 r = row.index() - job.begin;
      firsts[r] = row->place.position;
      outs[r] = row.out();
      offsets[r] = row->place.parameters[Chain::parameter];
      chains[r].start(*row, r && offsets[r] == offsets[r - 1] ? chains + r - 1 : nullptr);
    });

    u64 positions[most], parameters[3][most], values[most], counts[most];
    u8 drawing[most];
    Batch batch = job.listed(positions, 0);
    for (int p = 0; p < 3; ++p) batch.parameters[p] = {parameters[p], Chain::kinds[p], true};
    batch.parameters[Chain::given] = {&rows.length, Column::unsigned_integer, false};  // unused
    const int size = size_of(rows.walk.out.storage);
    for (u64 j = 0; j + 1 < rows.length; ++j) {
      const i64 column = i64(j) * rows.steps[Chain::parameter];
      u32 i = 0;
      for (u32 r = 0; r < count; ++r) {
        counts[r] = 0;
        drawing[i] = u8(r);
        positions[i] = firsts[r] + j;
        i += chains[r].next(operand, offsets[r] + column, parameters, i);
      }
      if ((batch.count = i)) job.wide->fill(Chain::steps(*job.wide), batch, values);
      while (i--) chains[drawing[i]].left -= counts[drawing[i]] = values[i];
      store(counts, count, size, outs, j * rows.out_step);
    }
    for (u32 r = 0; r < count; ++r) counts[r] = chains[r].left;
    store(counts, count, size, outs, (rows.length - 1) * rows.out_step);
  }

 protected:
  static void store(const u64* counts, u32 count, int size, const u64* outs, u64 offset) {
    const auto as = [&](auto zero) {
      using Out = decltype(zero);
      for (u32 r = 0; r < count; ++r) *reinterpret_cast<Out*>(outs[r] + offset) = Out(counts[r]);
    };
    size == 8 ? as(u64()) : size == 4 ? as(u32()) : size == 2 ? as(u16()) : as(u8());
  }
};

// In `start`, `twin` is a chain just started with the same vector, or null.
struct BinomialChain {
  static constexpr int parameter = 1, given = 2;
  static constexpr Column::Kind kinds[3] = {Column::unsigned_integer, Column::real};
  static const void* steps(const native::WideLoops& wide) { return wide.binomial; }

  u64 left;
  Multinomial::Remainder rest;

  void start(const Row& row, const BinomialChain* twin) {
    left = Multinomial::trials(row);
    rest = twin ? twin->rest : Multinomial::whole(row);
  }

  template <class Columns>
  HASHRAND_FN bool next(const Operand& chances, i64 offset, Columns& parameters, u32 i) {
    const F64 p = element_at<F64>(chances, offset);
    parameters[0][i] = left;
    parameters[1][i] = (p / greater(rest.value(), p)).bits();
    rest.subtract(p);
    return (left != 0) & (p > 0);
  }
};

struct HypergeometricChain {
  static constexpr int parameter = 0, given = 3;
  static constexpr Column::Kind kinds[3] = {Column::signed_integer, Column::signed_integer,
                                            Column::signed_integer};
  static const void* steps(const native::WideLoops& wide) { return wide.hypergeometric; }

  u64 left;
  i64 others = 0;

  void start(const Row& row, const HypergeometricChain* twin) {
    left = row.parameter(1).at<i64>(0);
    if (twin) return void(others = twin->others);
    for (u64 j = 0; j < row.length; ++j) others += row.parameter(0).at<i64>(j);
  }

  template <class Columns>
  HASHRAND_FN bool next(const Operand& colors, i64 offset, Columns& parameters, u32 i) {
    const i64 items = element_at<i64>(colors, offset);
    parameters[0][i] = items;
    parameters[1][i] = others -= items;
    parameters[2][i] = left;
    return (left != 0) & (items != 0);
  }
};

template <> struct ManyRows<Multinomial> : ManyChains<BinomialChain> {
  // A row alone skips most columns quickly, if it has far fewer trials.
  static bool suits(const RowJob& job) {
    return ManyChains::suits(job) &&
           Multinomial::trials(Row(job.rows, job.begin)) >= job.rows.length / 8;
  }

  // One class takes every trial.
  static void fill(const RowJob& job) {
    if (job.rows.length > 1) return ManyChains::fill(job);
    u64 counts[most], outs[most];
    u32 count = 0;
    each_row(job.rows, job.begin, job.end, [&](const RowCursor& row) {
      counts[count] = Multinomial::trials(*row), outs[count++] = row.out();
    });
    store(counts, count, size_of(job.rows.walk.out.storage), outs, 0);
  }
};
template <> struct ManyRows<MultivariateHypergeometric> : ManyChains<HypergeometricChain> {};

// The product z F in blocks that stay in registers. Each sum still runs from first to last.
template <class T> struct ManyRows<MultivariateNormal<T>> {
  using R = Real<T>;
  static constexpr u64 most = 32, depth = 128, block_rows = 4, block_columns = 64 / sizeof(T);
  static_assert(factor_padding % block_columns == 0);

  static bool suits(const RowJob& job) { return job.end - job.begin >= block_rows - 1; }

  static void fill(const RowJob& job) {
    const RowWalk& rows = job.rows;
    const u64 count = job.end - job.begin, length = rows.length, width = factor_width(length);
    u64 firsts[most], outs[most];
    i64 means[most];
    each_row(rows, job.begin, job.end, [&](const RowCursor& row) {
      const u64 r = row.index() - job.begin;
      firsts[r] = row->place.position, outs[r] = row.out(), means[r] = row->place.parameters[0];
    });
    const Operand mean = rows.walk.parameters[0];
    const T* const factor = reinterpret_cast<const T*>(rows.walk.parameters[1].data);
    const i64 out_step = rows.out_step, mean_step = rows.steps[0];

    T z[most * depth];
    for (u64 p = 0; p < length; p += depth) {
      const u64 terms = lesser(depth, length - p);
      normals(job, firsts, count, p, terms, z);
      for (u64 j = 0; j < length; j += block_columns) {
        const u64 columns = lesser(block_columns, length - j);
        T shifts[block_columns];
        for (u64 r = 0; r < count; r += block_rows) {
          const u64 height = lesser(block_rows, count - r);
          T sums[block_rows][block_columns];
          for (u64 a = 0; p && a < block_rows; ++a) {
            const RowOutput<T> out = {outs[r + (a < height ? a : 0)], out_step};
            for (u64 b = 0; b < block_columns; ++b) sums[a][b] = b < columns ? out[j + b] : 0;
          }
          accumulate(z + r * terms, height, terms, factor + p * width + j, width, p > 0, sums);
          for (u64 a = 0; a < height; ++a) {
            const bool has_new_mean = r + a == 0 || means[r + a] != means[r + a - 1];
            for (u64 b = 0; has_new_mean && b < columns; ++b) {
              const F64 own = element_at<F64>(mean, means[r + a] + (j + b) * mean_step);
              shifts[b] = p + terms == length ? to<R>(own).raw : T(-0.0);  // which adds nothing
            }
            const RowOutput<T> out = {outs[r + a], out_step};
            for (u64 b = 0; b < columns; ++b) out[j + b] = (R(sums[a][b]) + shifts[b]).raw;
          }
        }
      }
    }
  }

 private:
  // `terms` standard normals for each row, from column `p` on.
  static void normals(const RowJob& job, const u64* firsts, u64 count, u64 p, u64 terms, T* z) {
    const Normal<T> standard(-0.0, 1);  // adding -0 changes nothing
    BatchedStream stream(job.engine, job.rows.walk.address.key);
    Batch run = job.listed(nullptr, 0);
    for (u64 r = 0; r < count; z += run.count) {
      run.first = firsts[r] + p;
      for (run.count = 0; r < count && firsts[r] + p == run.first + run.count; ++r) {
        if (run.count + terms > Batch::most) break;
        run.count += u32(terms);
      }
      LoopsOf<Normal<T>>::constant(&standard, run, {&stream}, z);
    }
  }

  // Half a block's row. Left to itself, GCC does not vectorise the sums.
  typedef T Lanes __attribute__((vector_size(32), aligned(sizeof(T))));

  static HASHRAND_FN void add_product(Lanes& sum, T z, const Lanes& line) {
#if defined(__AVX2__)
    if constexpr (is_same<T, double>) {
      sum = _mm256_fmadd_pd(_mm256_set1_pd(z), line, sum);
    } else {
      sum = _mm256_fmadd_ps(_mm256_set1_ps(z), line, sum);
    }
#else
    for (u64 b = 0; b < block_columns / 2; ++b) sum[b] = fma(R(z), R(line[b]), R(sum[b])).raw;
#endif
  }

  // The sums start from zero, unless it `continues`.
  static HASHRAND_COLD void accumulate(const T* z, u64 height, u64 terms, const T* line, u64 width,
                                       bool continues, T (&sums)[block_rows][block_columns]) {
    const T* own[block_rows];
    Lanes held[2 * block_rows], *const stored = reinterpret_cast<Lanes*>(sums);
    for (u64 a = 0; a < block_rows; ++a) own[a] = z + (a < height ? a : 0) * terms;
    HASHRAND_UNROLL
    for (u64 i = 0; i < 2 * block_rows; ++i) held[i] = continues ? stored[i] : Lanes{};
    for (u64 p = 0; p < terms; ++p, line += width) {
      HASHRAND_UNROLL
      for (u64 i = 0; i < 2 * block_rows; ++i) {
        add_product(held[i], own[i / 2][p], reinterpret_cast<const Lanes*>(line)[i % 2]);
      }
    }
    HASHRAND_UNROLL
    for (u64 i = 0; i < 2 * block_rows; ++i) stored[i] = held[i];
  }
};

}  // namespace hashrand
