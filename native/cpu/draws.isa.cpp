// As samplers.isa.cpp says, nothing here may have an initialiser or use the standard library.
#include "draw_loops.h"
#include "hashrand/draws/categorical.h"
#include "hashrand/draws/feistel.h"
#include "hashrand/draws/maps.h"
#include "hashrand/draws/sobol.h"
#include "isa.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace hashrand {
namespace {

using native::Noise;

constexpr u32 orderings_at_once = 512;

// visit(an object of the type)
template <class Visit> HASHRAND_FN auto with_float_type(Storage storage, Visit visit) {
  if (storage == Storage::float16) return visit(Half());
  if (storage == Storage::bfloat16) return visit(BFloat16());
  return storage == Storage::float32 ? visit(0.0f) : visit(0.0);
}

// visit(the place of the first, count) for runs of up to `most` along the walk's last axis.
template <class Visit>
HASHRAND_FN void for_each_run(const Walk& walk, u64 begin, u64 end, u64 most, Visit visit) {
  const u64 length = walk.shape[walk.axes - 1];
  for (u64 count; begin < end; begin += count) {
    count = lesser(lesser(end - begin, most), length - (walk.axes > 1 ? begin % length : begin));
    visit(walk.place<1>(begin), u32(count));
  }
}

// Keeps the noise of a stretch of positions, which short lines share.
class NoiseWindow {
 public:
  explicit NoiseWindow(Noise& noise) : noise_(noise) {}

  // There are `available` positions from `first` on, `step` apart.
  template <class T> HASHRAND_FN const T* at(u64 first, u64 step, u32 count, u64 available) {
    if (step != 1 || first - first_ >= size_ || first - first_ + count > size_) {
      const u32 size = step == 1 ? u32(lesser(available, u64(Noise::most))) : count;
      noise_.fill(first_ = first, step, size, values_);
      size_ = step == 1 ? size : 0;
    }
    return reinterpret_cast<const T*>(values_) + (first - first_);
  }

 private:
  Noise& noise_;
  u64 first_ = 0, size_ = 0;
  alignas(64) u32 values_[Noise::most];
};

template <class T> struct HostSearch : PlainSearch<T> {
  using Raw = typename Line<T>::Raw;
  NoiseWindow& window;

  Runner<Raw> race(Limit<Raw> limit) const {
    const Line<T> line = this->line;
    const Categorical& job = line.job;
    const u64 end = job.lines.walk.address.position + job.lines.walk.count * job.length;
    Runner<Raw> best;
    for (u32 first = 0, count; first < job.length; first += count) {
      count = lesser(job.length - first, Noise::most);
      Raw raws[Noise::most];
      u32 admitted = 0, bad = 0;
      for (u32 i = 0; i < count; ++i) raws[i] = line.at(first + i);
      for (u32 i = 0; i < count; ++i) {
        admitted |= limit.admits(raws[i], first + i), bad |= line.is_bad(raws[i]);
      }
      best.saw_bad_item |= bad;
      if (!admitted) continue;
      const u64 position = line.place.position + first * job.position_step;
      const float* const noise =
          window.at<float>(position, job.position_step, count, end - position);
      double scores[Noise::most];
      u64 reached = 0;
      const auto score_all = [&]() HASHRAND_LAMBDA {
        for (u32 i = 0; i < count; ++i) {
          const F64 score = line.runner(raws[i], 0, noise[i]).score;
          scores[i] = choose(limit.admits(raws[i], first + i), score, -infinite<double>()).raw;
          reached |= scores[i] >= best.score.raw;
        }
      };
      // Each is compiled for its case, and the first is vectorised.
      !job.holds_weights && line.temperature != 0 ? score_all() : score_all();
      if (!reached) continue;
      double top = best.score.raw;
      for (u32 i = 0; i < count; ++i) top = scores[i] > top ? scores[i] : top;
      for (u32 i = 0; i < count; ++i) {
        if (scores[i] != top || !limit.admits(raws[i], first + i)) continue;
        best.meet(line.runner(raws[i], first + i, noise[i]));
      }
    }
    return best;
  }

  // The last of the first k is among the items that beat the last of a heap of the first k so far.
  Limit<Raw> first_k() const {
    constexpr u32 room = 4096;
    const Line<T>& line = this->line;
    const u32 k = u32(line.top_k);
    if (line.top_k > room) return PlainSearch<T>::first_k();
    Limit<Raw> heap[room];
    for (u32 i = 0; i < greater(k, 1u); ++i) heap[i] = line.everything();
    const auto is_after = [](Limit<Raw> a, Limit<Raw> b) { return a.admits(b.raw, b.end - 1); };
    for (u32 i = 0; i < line.job.length; ++i) {
      const Limit<Raw> item = {line.at(i), i + 1};
      if (!(item.raw > heap[0].raw)) continue;
      u32 place = 0;
      for (u32 child; (child = 2 * place + 1) < k; place = child) {
        child += child + 1 < k && is_after(heap[child + 1], heap[child]);
        if (!is_after(heap[child], item)) break;
        heap[place] = heap[child];
      }
      heap[place] = item;
    }
    return heap[0];
  }
};

u64 pick_lines(const void* packed, Noise& noise, u64 begin, u64 end) {
  const Categorical& job = *static_cast<const Categorical*>(packed);
  NoiseWindow window(noise);
  u64 first_refusal = ~u64(0);
  with_float_type(job.lines.walk.parameters[0].storage, [&](auto type) {
    for (u64 number = begin; number < end; ++number) {
      const Line<decltype(type)> line(job, number);
      HostSearch<decltype(type)> search = {{line}, window};
      const Pick found = pick<true>(line, search);
      job.store(line.place, found.index);
      if (found.refusal) {
        first_refusal = lesser(first_refusal, number * Categorical::refusals + found.refusal);
      }
    }
  });
  return first_refusal;
}

template <class Op> void map_by(const Map& given, Noise& noise, u64 begin, u64 end) {
  using In = typename Op::In;
  using Out = typename Op::Out;
  const Map map = given;
  const Walk& walk = map.walk;
  const i64 in_step = walk.parameters[0].strides[walk.axes - 1],
            out_step = walk.out.strides[walk.axes - 1];
  NoiseWindow window(noise);
  for_each_run(walk, begin, end, Noise::most, [&](const Place& place, u32 count) {
    const u32* const drawn =
        window.at<u32>(place.position, 1, count, walk.address.position + end - place.position);
    const char* const x =
        reinterpret_cast<const char*>(walk.parameters[0].data + place.parameters[0]);
    char* const out = reinterpret_cast<char*>(walk.out.data + place.out);
    In held[Noise::most];
    Out mapped[Noise::most];
    if (in_step == sizeof(In)) __builtin_memcpy(held, x, count * sizeof(In));
    for (i64 i = 0; in_step != sizeof(In) && i < count; ++i) {
      __builtin_memcpy(held + i, x + i * in_step, sizeof(In));
    }
    for (u64 i = 0; i < count; ++i) mapped[i] = Op::apply(map, held[i], drawn[i]);
    if (out_step == sizeof(Out)) __builtin_memcpy(out, mapped, count * sizeof(Out));
    for (i64 i = 0; out_step != sizeof(Out) && i < count; ++i) {
      __builtin_memcpy(out + i * out_step, mapped + i, sizeof(Out));
    }
  });
}

void map_elements(const void* packed, Noise& noise, u64 begin, u64 end) {
  const Map& map = *static_cast<const Map*>(packed);
  with_float_type(map.walk.out.storage, [&](auto type) {
    if constexpr (sizeof type == 2) {
      const bool rounds = map.walk.parameters[0].storage != map.walk.out.storage;
      if (rounds) return map_by<RoundStochastic<decltype(type)>>(map, noise, begin, end);
    }
    map_by<Dropout<decltype(type)>>(map, noise, begin, end);
  });
}

// Each round has a loop of its own: a longer chain of multiplies would leave the processor idle.
template <bool IsInverse> void walk_once(const Feistel& given, u64* numbers, u64 count) {
  const Feistel order = given;
  u32 highs[orderings_at_once], lows[orderings_at_once];
  for (u64 i = 0; i < count; ++i) {
    highs[i] = order.split(numbers[i]).high, lows[i] = order.split(numbers[i]).low;
  }
  const auto for_all = [&](auto round) HASHRAND_LAMBDA {
    for (u64 i = 0; i < count; ++i) {
      const Feistel::Halves next = round(Feistel::Halves{highs[i], lows[i]});
      highs[i] = next.high, lows[i] = next.low;
    }
  };
  for (u32 step = 0; step < order.steps; ++step) {
    for_all([&](auto x) HASHRAND_LAMBDA { return order.round<IsInverse, 0>(x, step); });
    for_all([&](auto x) HASHRAND_LAMBDA { return order.round<IsInverse, 1>(x, step); });
  }
  for (u64 i = 0; i < count; ++i) numbers[i] = order.joined({highs[i], lows[i]});
}

// Numbers that have left the range are packed together for their next walk.
template <bool IsInverse> void walk_into_range(const Feistel& order, u64* numbers, u32 count) {
  walk_once<IsInverse>(order, numbers, count);
  u64 outside[orderings_at_once];
  u32 owners[orderings_at_once], left = 0;
  for (u32 i = 0; i < count; ++i) {
    if (__builtin_expect(numbers[i] >= order.length, 0)) {
      outside[left] = numbers[i], owners[left++] = i;
    }
  }
  while ((count = left)) {
    walk_once<IsInverse>(order, outside, count);
    for (u32 i = left = 0; i < count; ++i) {
      numbers[owners[i]] = outside[left] = outside[i], owners[left] = owners[i];
      left += outside[i] >= order.length;
    }
  }
}

template <bool IsInverse> void order_by(const Ordering& given, u64 begin, u64 end) {
  const Ordering job = given;  // a copy cannot alias what is written
  const Walk& walk = job.walk;
  const u64 last = walk.axes - 1, step = walk.position_strides[last];
  const i64 in_step = walk.parameters[0].strides[last], out_step = walk.out.strides[last];
  for_each_run(walk, begin, end, orderings_at_once, [&](const Place& place, u32 count) {
    u64 numbers[orderings_at_once];
    const auto read = [&]() HASHRAND_LAMBDA {
      for (u64 i = 0; i < count; ++i) {
        numbers[i] = job.number_at(place.position + i * step, place.parameters[0] + i * in_step);
      }
    };
    walk.parameters[0].is_constant ? read() : read();  // each is compiled for its case
    walk_into_range<IsInverse>(given.order, numbers, count);
    for (u64 i = 0; i < count; ++i) job.store(place.out + i * out_step, numbers[i]);
  });
}

void apply_order(const void* packed, bool is_inverse, u64 begin, u64 end) {
  (is_inverse ? order_by<true> : order_by<false>)(*static_cast<const Ordering*>(packed), begin,
                                                  end);
}

// `count` is a multiple of 8.
HASHRAND_FN void reverse_each(u32* words, u64 count) {
#if defined(__AVX2__)
  const auto twice = [](u64 low, u64 high) { return _mm256_setr_epi64x(low, high, low, high); };
  const __m256i nibbles = twice(0x0e060a020c040800, 0x0f070b030d050901);
  const __m256i bytes = twice(0x0405060700010203, 0x0c0d0e0f08090a0b), low = _mm256_set1_epi8(15);
  for (u64 i = 0; i < count; i += 8) {
    __m256i* const eight = reinterpret_cast<__m256i*>(words + i);
    const __m256i x = _mm256_shuffle_epi8(_mm256_loadu_si256(eight), bytes);
    const __m256i lifted = _mm256_shuffle_epi8(_mm256_slli_epi16(nibbles, 4), x & low);
    _mm256_storeu_si256(eight,
                        lifted | _mm256_shuffle_epi8(nibbles, _mm256_srli_epi16(x, 4) & low));
  }
#else
  for (u64 i = 0; i < count; ++i) words[i] = reverse_bits(words[i]);
#endif
}

// As kernels/sobol.cuh, with a strip of columns for a thread's one.
template <class T, bool IsNormal, bool IsScrambled>
HASHRAND_FN void sobol_inline(const SobolPoints& points, u64 begin, u64 end) {
  constexpr u32 strip = 384;
  const u32 dimensions = points.dimensions;
  u32 shift = 0;
  while (dimensions << shift < strip / 4 && (end - begin) >> shift > 32) ++shift;
  const u32 width = dimensions << shift;
  const u64 first_row = (points.first + begin) >> shift,
            last_row = (points.first + end - 1) >> shift;
  const u64 low = (points.first + begin) * dimensions, high = (points.first + end) * dimensions;
  const u32 most_zeros = 64 - __builtin_clzll((first_row ^ last_row) | 1);
  for (u32 left = 0; left < width; left += strip) {
    const u32 count = lesser(width - left, strip), padded = (count + 15) / 16 * 16;
    u32 xs[strip], keys[SobolPoints::key_words][strip], changes[SobolPoints::digits][strip];
    for (u32 c = 0; c < padded; ++c) {
      const u32 dimension = (left + c) % dimensions;
      xs[c] = points.coordinate(u32(first_row << shift) + (left + c) / dimensions, dimension);
      for (u32 w = 0; IsScrambled && w < SobolPoints::key_words; ++w) {
        keys[w][c] = points.key(w, dimension);
      }
      for (u32 zeros = 0; zeros < most_zeros; ++zeros) {
        changes[zeros][c] = points.change(shift, zeros, dimension);
      }
    }
    for (u64 row = first_row; row <= last_row; ++row) {
      const u64 start = row * width + left;
      const u64 address = points.out + (start - points.first * dimensions) * sizeof(T);
      // The next row's memory comes in while this one is worked out.
      for (u64 byte = 0; byte < count * sizeof(T); byte += 64) {
        __builtin_prefetch(reinterpret_cast<const void*>(address + width * sizeof(T) + byte), 1);
      }
      const u32* const change = changes[row < last_row ? __builtin_ctzll(row + 1) : 0];
      u32 digits[strip];
      const auto keys_of = [&](u64 c) HASHRAND_LAMBDA {
        return [&, c](int w) HASHRAND_LAMBDA { return keys[w][c]; };
      };
      // In two loops, since a longer chain of multiplies would leave the processor idle.
      for (u64 c = 0; c < padded; ++c) {
        digits[c] = IsScrambled ? scrambled<0, 2>(xs[c], keys_of(c)) : xs[c];
        xs[c] ^= change[c];
      }
      for (u64 c = 0; IsScrambled && c < padded; ++c) {
        digits[c] = scrambled<2, 4>(digits[c], keys_of(c));
      }
      reverse_each(digits, padded);
      const u64 skipped = greater(start, low) - start;
      const u64 stop = lesser(greater(high, start) - start, u64(count));
      T* const out = reinterpret_cast<T*>(address);
      using Value = SobolValue<T, IsNormal, IsScrambled>;
      for (u64 c = skipped; c < stop; ++c) {
        out[c] = Value::of(digits[c], Lookup<typename Value::Table>{});
      }
    }
  }
}

#if defined(__AVX2__)
template <class T>
HASHRAND_AVX512 void scrambled_uniforms_widely(const SobolPoints& points, u64 begin, u64 end) {
  sobol_inline<T, false, true>(points, begin, end);
}
#endif

template <class T, bool IsNormal, bool IsScrambled>
void sobol_by(const SobolPoints& points, u64 begin, u64 end) {
#if defined(__AVX2__)
  if constexpr (IsScrambled && !IsNormal) {
    if (native::use_avx512) return scrambled_uniforms_widely<T>(points, begin, end);
  }
#endif
  sobol_inline<T, IsNormal, IsScrambled>(points, begin, end);
}

void fill_sobol(const void* points, bool is_wide, bool is_normal, bool is_scrambled, u64 begin,
                u64 end) {
  const auto loop = [&](auto type) {
    using T = decltype(type);
    return is_normal ? (is_scrambled ? sobol_by<T, true, true> : sobol_by<T, true, false>)
                     : (is_scrambled ? sobol_by<T, false, true> : sobol_by<T, false, false>);
  };
  (is_wide ? loop(0.0) : loop(0.0f))(*static_cast<const SobolPoints*>(points), begin, end);
}

}  // namespace
}  // namespace hashrand

constexpr native::DrawLoops native::HASHRAND_ISA::draws = {
    hashrand::pick_lines, hashrand::map_elements, hashrand::apply_order, hashrand::fill_sobol};
