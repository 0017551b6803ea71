// A search of hashrand/draws/categorical.h by a block of threads. The hardware's logarithms and
// exponentials bound the scores and the weights. That spares most exact work, and decides nothing.
#pragma once

#include "draw_arguments.h"
#include "team.cuh"

namespace hashrand {

__device__ __forceinline__ float rough_log2(float x) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ __forceinline__ float rough_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ __forceinline__ float larger_or_nan(float a, float b) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return b > a || b != b ? b : a;
#endif
}

// Over items [begin, end). `Group` of them share their hashes; more than one must be contiguous.
template <class T, class AnyStream, int Group, bool MayFilter> class TeamSearch {
 public:
  using Raw = typename Line<T>::Raw;

  __device__ __forceinline__ TeamSearch(const Line<T>& line, AnyStream stream, u32 begin, u32 end)
      : line_(line), stream_(stream), begin_(begin), end_(end),
        first_(begin - (Group > 1 ? u32(line.place.position + begin) % 4 : 0)) {}

  __device__ __forceinline__ Runner<Raw> survey() {
    Runner<Raw> found;
    found.raw = line_.everything().raw;
    Raw least = found.raw;
    for_each_group([&](u32, const Raw (&raws)[Group]) {
      HASHRAND_UNROLL
      for (const Raw raw : raws) {
        found.raw = larger(found.raw, raw), least = -larger(-least, -raw);
        found.saw_bad_item |= raw != raw;
      }
    });
    found.saw_bad_item |= line_.is_bad(least) | line_.is_bad(own_largest_ = found.raw);
    return team_.reduce(found, [](Runner<Raw> a, const Runner<Raw>& b) {
      return a.raw = larger(a.raw, b.raw), a.saw_bad_item |= b.saw_bad_item, a;
    });
  }

  __device__ __forceinline__ Raw largest_raced() const {
    return team_.reduce(own_largest_, [](Raw a, Raw b) { return larger(a, b); });
  }

  // The k-th of the threads' own largest items is at most the line's k-th. If few items reach it,
  // they are listed, and nothing else need be read again.
  __device__ __forceinline__ Limit<Raw> first_k() {
    __shared__ u32 count;
    __shared__ Limit<Raw> last_kept;
    const u32 k = u32(line_.top_k);
    if (k <= team_.size) {
      if (team_.number == 0) count = 0, last_kept = line_.everything();
      const Raw reached = greatest_where<T>(
          [&](Raw trial) { return u32(__syncthreads_count(own_largest_ >= trial)) >= k; });
      const Raw least = line_.everything().raw;
      if (own_largest_ >= reached && own_largest_ > least) {
        for_each_item([&](Raw raw, u32 index) {
          if (raw < reached || raw <= least) return;
          if (const u32 place = atomicAdd(&count, 1u); place < list_room) {
            list()[place] = {raw, index};
          }
        });
      }
      __syncthreads();
      listed_ = count <= list_room ? count : 0;
    }
    if (!listed_ || listed_ > lesser(team_.size, 256u)) {
      return limit_by_counting(line_, [&](Limit<Raw> limit) {
        u32 own = 0;
        for_each_item([&](Raw raw, u32 index) { own += limit.admits(raw, index); });
        return team_.reduce(own, [](u32 a, u32 b) { return a + b; });
      });
    }
    for_each_item([&](Raw raw, u32 index) {
      u32 rank = 0;
      for (u32 i = 0; i < listed_; ++i) {
        rank += Limit<Raw>{raw, index}.admits(list()[i].raw, list()[i].end);
      }
      if (rank + 1 == k) last_kept = {raw, index + 1};
    });
    __syncthreads();
    return last_kept;
  }

  __device__ __forceinline__ bool is_in_nucleus(Limit<Raw> ahead, Limit<Raw> kept,
                                                Raw largest) const {
    const bool is_plain = !line_.cuts_by_rank() && !line_.job.holds_weights;
    if (is_plain && is_tame() && fits<float>(double(largest))) {
      float scale = float((1 / (ln2 * line_.temperature)).raw);
      asm("" : "+f"(scale));  // or each item converts it again
      Pair<float> sums = {};
      const Raw beyond = nextafter(ahead.raw, Line<T>::infinity());
      for_each_group([&](u32 index, const Raw (&raws)[Group]) {
        const Raw least = i32(ahead.end - index) > 0 ? ahead.raw : beyond;
        Pair<float> own = {};
        HASHRAND_UNROLL
        for (const Raw raw : raws) {
          const float share = rough_exp2(float(raw - largest) * scale);
          own.second += share;
          if (raw >= least) own.first += share;
        }
        sums = add(sums, own);
      });
      // The group in which the limit ends has counted its ties from there on.
      const u32 tie = ahead.end + team_.number, counted = -(ahead.end - first_) % Group;
      if (team_.number < counted && tie < end_ && line_.at(tie) == ahead.raw) {
        sums.first -= rough_exp2(float(ahead.raw - largest) * scale);
      }
      sums = team_.reduce(sums, add<float>);
      // A share is off by 2^-22, and by 3 roundings of a logarithm whose mean is above -17. Each
      // addition and each weight's floor add to that.
      const float length = float(line_.job.length), ratio = sums.first / sums.second;
      const float additions = length / float(team_.size * Group) + 32;
      const float doubt = 1e-5f + additions * 0x1p-23f + length * 0x1p-39f;
      const float excess = ratio - float(line_.top_p.raw);
      if (excess < -doubt || excess > doubt) return excess < 0;
    }
    const F64 top = line_.logit(largest);
    Pair<u64> sums = {};
    for_each_item<1>([&](Raw raw, u32 index) {
      if (!kept.admits(raw, index)) return;
      const u64 weight = line_.weight(raw, top);
      sums = {sums.first + (ahead.admits(raw, index) ? weight : 0), sums.second + weight};
    });
    sums = team_.reduce(sums, add<u64>);
    return line_.is_in_nucleus(sums.first, sums.second);
  }

  // Each thread bounds its items' scores. Those with the highest bounds are worked out exactly,
  // until no other bound reaches the best score. A later race has a tighter limit, so the bounds
  // still hold; they are renewed only if they prove loose.
  __device__ __forceinline__ Runner<Raw> race(Limit<Raw> limit) {
    __shared__ u32 count;
    __shared__ u16 chosen[1024];
    const u32 each = (end_ - first_ + team_.size * Group - 1) / (team_.size * Group) * Group;
    Runner<Raw> best;
    bool is_done = false, is_stale = has_bounds_;
    HASHRAND_NO_UNROLL
    for (u32 turn = 0;; ++turn) {
      u32 items = listed_;
      if (!is_listed()) {
        const auto may_win = [&] { return !is_done && score_bound(bound_) >= best.score; };
        if (turn && !team_.any(may_win())) return best;
        if (!has_bounds_ || (is_stale && turn == 3)) {
          bound_ = line_.job.holds_weights ? own_bound<true>(limit, best.saw_bad_item)
                                           : own_bound<false>(limit, best.saw_bad_item);
          has_bounds_ = true, is_stale = false, turn = 0;
        }
        if (team_.number == 0) count = 0;
        const bool is_open = may_win();
        const float highest = team_.reduce(is_open ? bound_ : -infinite<float>(),
                                           [](float a, float b) { return larger(a, b); });
        const float reach = (is_stale ? 1.5f : 0.25f) + 2 * float(turn);
        if (is_open && (turn > 2 || bound_ >= highest - reach)) {
          chosen[atomicAdd(&count, 1u)] = u16(team_.number), is_done = true;
        }
        __syncthreads();
        items = count * each;
      }
      HASHRAND_NO_UNROLL
      for (u32 j = team_.number; j < items; j += team_.size) {
        const u32 index = is_listed() ? list()[j].end : index_of(chosen[j / each], j % each);
        if (index - begin_ >= end_ - begin_) continue;
        const Raw raw = line_.at(index);
        const float noise = value_at(Gumbel<float>(0, 1), stream_, position_of(index));
        best.saw_bad_item |= raw != raw;
        if (limit.admits(raw, index)) best.meet(line_.runner(raw, index, noise));
      }
      best = team_.reduce(best, [](Runner<Raw> a, const Runner<Raw>& b) { return a.meet(b), a; });
      if (is_listed()) return best;
    }
  }

 private:
  static constexpr u32 list_room = MayFilter ? 2048 : 1;

  // A listed item's `end` is its index.
  static __device__ __forceinline__ Limit<Raw>* list() {
    __shared__ Limit<Raw> items[list_room];
    return items;
  }
  __device__ __forceinline__ bool is_listed() const { return MayFilter && listed_; }

  // They pass over NaN.
  static __device__ __forceinline__ float larger(float a, float b) { return fmaxf(a, b); }
  static __device__ __forceinline__ double larger(double a, double b) { return b > a ? b : a; }
  template <class N> static __device__ __forceinline__ Pair<N> add(Pair<N> a, Pair<N> b) {
    return {a.first + b.first, a.second + b.second};
  }

  __device__ __forceinline__ u32 index_of(u32 thread, u32 item) const {
    return first_ + (thread + item / Group * team_.size) * Group + item % Group;
  }
  __device__ __forceinline__ u64 position_of(u32 index) const {
    return line_.place.position + (Group > 1 ? i64(i32(index)) : index * line_.job.position_step);
  }

  // visit(first index, raws) for this thread's groups. What is outside the range cannot be picked.
  template <class Visit> __device__ __forceinline__ void for_each_group(Visit visit) const {
    struct alignas(Group > 1 ? 16 : sizeof(T)) Stored { T item[Group]; };
    const i64 step = Group > 1 ? i64(sizeof(T)) : line_.job.step;
    const u32 stride = team_.size * Group, start = first_ + team_.number * Group;
    const u32 whole = greater(end_ - begin_ + 1, u32(Group)) - Group;  // starts of whole groups
    const bool is_aligned = (line_.address() + i32(first_) * step) % alignof(Stored) == 0;
    const Raw nothing = line_.everything().raw;
    u64 address = line_.address() + i32(start) * step;
    HASHRAND_NO_UNROLL
    for (u32 index = start; index - first_ < end_ - first_;
         index += stride, address += stride * step) {
      const T* const items = reinterpret_cast<const T*>(address);
      if (Group > 1 && index + 2 * stride < end_) prefetch(address + 2 * stride * step);
      Raw raws[Group];
      if (index - begin_ >= whole) {
        HASHRAND_UNROLL
        for (u32 i = 0; i < Group; ++i) {
          raws[i] = index + i - begin_ < end_ - begin_ ? Line<T>::widened(items[i]) : nothing;
        }
      } else if (!is_aligned) {
        HASHRAND_UNROLL
        for (u32 i = 0; i < Group; ++i) raws[i] = Line<T>::widened(items[i]);
      } else if constexpr (is_same<T, BFloat16> && Group == 8) {  // an instruction for each
        const uint4 pairs = *reinterpret_cast<const uint4*>(items);
        const u32 words[] = {pairs.x, pairs.y, pairs.z, pairs.w};
        HASHRAND_UNROLL
        for (u32 i = 0; i < Group; ++i) {
          raws[i] = bit_cast<float>(i % 2 ? words[i / 2] & 0xffff0000 : words[i / 2] << 16);
        }
      } else {
        const Stored stored = *reinterpret_cast<const Stored*>(items);
        HASHRAND_UNROLL
        for (u32 i = 0; i < Group; ++i) raws[i] = Line<T>::widened(stored.item[i]);
      }
      visit(index, raws);
    }
  }

  // visit(raw, index) for this thread's share of the list, or else for its groups.
  template <int Abreast = Group, class Visit>
  __device__ __forceinline__ void for_each_item(Visit visit) const {
    if (is_listed() || Abreast < Group) {
      HASHRAND_NO_UNROLL
      for (u32 i = team_.number; i < (is_listed() ? listed_ : end_); i += team_.size) {
        const Limit<Raw> item = is_listed() ? list()[i] : Limit<Raw>{line_.at(i), i};
        visit(item.raw, item.end);
      }
      return;
    }
    for_each_group([&](u32 index, const Raw (&raws)[Group]) {
      HASHRAND_UNROLL
      for (u32 i = 0; i < Group; ++i) visit(raws[i], index + i);
    });
  }

  // At temperature 0 the scores are the logits, which are bounded as at a low one.
  __device__ __forceinline__ F64 temperature() const {
    return choose(line_.temperature == 0, F64(0x1p-20), line_.temperature);
  }
  __device__ __forceinline__ bool is_tame() const {
    return temperature() > 1e-20 && temperature() < 1e20;
  }

  // In bits, less 1. Gumbel noise is at most -log(min(word / 2^32, 1 / 2)). A NaN makes the bound
  // infinite, so the exact work finds it.
  template <bool HoldsWeights>
  __device__ __forceinline__ float own_bound(Limit<Raw> limit, bool& saw_bad_item) {
    const float scale = float((1 / (temperature() * (HoldsWeights ? 1 : ln2))).raw);
    float bound = -1e38f;
    u64 next_block = position_of(first_ + team_.number * Group) / 4;
    for_each_group([&](u32 index, const Raw (&raws)[Group]) {
      const u64 position = position_of(index), first_block = Group > 1 ? next_block : position / 4;
      next_block += team_.size * (Group / 4);
      Block block;
      HASHRAND_UNROLL
      for (u32 i = 0; i < Group; ++i) {
        if (i % 4 == 0) block = stream_.block(first_block + i / 4, domains::word32);
        const float word = float(input_of<u32>(block, Group > 1 ? i % 4 : position % 4));
        const Raw raw = raws[i];
        if (HoldsWeights) saw_bad_item |= line_.is_bad(raw);
        if (MayFilter) own_largest_ = larger(own_largest_, raw);
        float logit = float(raw);
        if (HoldsWeights) logit = rough_log2(larger(logit, 1e-37f));
        if (!HoldsWeights && is_same<Raw, double>) logit = larger_or_nan(logit, -3e38f);
        const float own = fmaf(logit, scale, -rough_log2(__saturatef(word * 0x1p-31f)));
        const bool is_out = (MayFilter && raw < limit.raw) || (HoldsWeights && raw == 0);
        if (!is_out) bound = larger_or_nan(bound, own);
      }
    });
    return is_tame() && bound == bound ? bound : infinite<float>();
  }

  // With room for all the rounding above.
  __device__ __forceinline__ F64 score_bound(float bound) const {
    const F64 wide = double(bound), slack = (abs(wide) + 1024 + 1 / temperature()) * 0x1p-19;
    const F64 score = (wide + 1 + slack) * ln2;
    return line_.temperature == 0 ? score * temperature() : score;
  }

  const Line<T>& line_;
  const AnyStream stream_;
  const Team team_;
  const u32 begin_, end_, first_;  // groups start with a block, which may be before `begin_`
  Raw own_largest_ = -Line<T>::infinity();
  float bound_ = 0;
  bool has_bounds_ = false;
  u32 listed_ = 0;
};

}  // namespace hashrand
