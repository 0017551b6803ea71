#include "relays.h"

#include "bands.h"
#include "boxes.h"
#include "rings.h"

namespace native::gpu {
namespace {

using hashrand::max_axes;

bool repays_a_search(const StridedFill& fill) {
  const double saving = (fill.to_beat - 0.87) * double(fill.walk.count);
  return fill.is_large() && saving >= double(tuning.least_tiled);
}

bool counters_share_upper_word(const StridedFill& fill) {
  const hashrand::Walk& walk = fill.walk;
  const Count word = Count(fill.per_block) << 32, first = fill.origin.position % word;
  Count below = 0, above = 0;
  for (u64 axis = 0; axis < walk.axes; ++axis) {
    const u64 stride = walk.position_strides[axis];
    const Count reach = Count(walk.shape[axis] - 1) * std::min(stride, -stride);
    (i64(stride) < 0 ? below : above) += reach;
  }
  return below <= first && first + above < word;
}

// All that a search depends on.
struct Question {
  u64 context = 0, sampler = 0, engine = 0, dtype = 0, place_in_block = 0, place_in_sector = 0;
  struct { u64 length, position, out; } axes[max_axes] = {};
  u64 settings[3] = {tuning.least_tiled, tuning.hashers, tuning.processors};

  static Question of(const StridedFill& fill) {
    const hashrand::Walk& walk = fill.walk;
    Question question = {fill.queue.context->id,
                         reinterpret_cast<u64>(fill.plan.sampler),
                         u64(fill.origin.engine),
                         u64(fill.plan.dtype),
                         fill.origin.position % fill.per_block,
                         fill.pointers.out % hashrand::sector_bytes};
    for (u64 a = 0; a < walk.axes; ++a) {
      question.axes[a] = {walk.shape[a], walk.position_strides[a], u64(walk.out.strides[a])};
    }
    return question;
  }

  bool operator==(const Question& other) const { return !std::memcmp(this, &other, sizeof other); }
};

struct Answer {
  Question question;
  double cost;
  std::optional<RelayLaunch> launch;
};

// A generator goes through each place in a block, so one layout may take four answers.
constexpr size_t most_answers = 32;
thread_local std::vector<Answer> answers;  // the oldest first

}  // namespace

void AxisOrder::apply(hashrand::Walk& sorted, const hashrand::Walk& walk) const {
  for (int a = 0; a < count; ++a) {
    sorted.shape[a] = walk.shape[axes[a]], sorted.divisors[a] = divisor(walk.shape[axes[a]]);
    sorted.position_strides[a] = walk.position_strides[axes[a]];
    sorted.out.strides[a] = walk.out.strides[axes[a]];
  }
}

RelayCut::RelayCut(const StridedFill& fill) : fill_(fill) {
  if (fill.queue.context->architecture < 90 || fill.walk.gather.rows || fill.per_block == 1) return;
  if (!repays_a_search(fill) || !counters_share_upper_word(fill)) return;
  switch (tuning.strided_kernel) {
    case bands_only: search<BandCut>(); return;
    case rings_only: search<RingCut>(); return;
    case boxes_only: search<BoxCut>(); return;
  }
  const Question question = Question::of(fill);
  for (const Answer& answer : answers) {
    if (!(answer.question == question)) continue;
    cost = answer.cost, launch_ = answer.launch;
    return;
  }
  search<BandCut, BoxCut, RingCut>();
  if (answers.size() == most_answers) answers.erase(answers.begin());
  answers.push_back({question, cost, launch_});
}

template <class... Cuts> void RelayCut::search() {
  StridedFill fill = fill_;
  const auto take = [&](const auto& cut) {
    if (cut.cost < fill.to_beat) fill.to_beat = cost = cut.cost, launch_ = cut.described();
  };
  (take(Cuts(fill)), ...);
}

void RelayCut::launch() const {
  const Plan& plan = fill_.plan;
  const Kernel kernel =
      kernels::fill_by_relay(launch_->kernel, fill_.origin.engine, *plan.sampler, plan.dtype,
                             launch_->slots, launch_->swaps, layout_of(plan));
  const SharingKernel sharing(fill_.queue, fill_.fitted(kernel), u32(launch_->threads),
                              u32(launch_->shared_bytes));
  const auto start = [&](const auto& cut) {
    auto argument = fill_.argument(cut);
    launch_->order.apply(argument->walk, fill_.walk);
    hashrand::Crew& crew = argument->cut.crew;
    for (hashrand::u8 a = 0; a < fill_.walk.axes; ++a) {
      crew.axes_in_memory[launch_->order.count ? launch_->order.axes[a] : a] = a;
    }
    crew.block_high = u32(fill_.origin.position / fill_.per_block >> 32);
    sharing.launch(launch_->blocks, &argument);
  };
  std::visit(start, launch_->cut);
}

}  // namespace native::gpu
