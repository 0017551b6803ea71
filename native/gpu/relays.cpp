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
  u64 settings[5] = {tuning.least_tiled, tuning.hashers, tuning.processors, tuning.strided_kernel,
                     tuning.sews_seams};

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

// Gives `sorted` the axes of `walk` in this order.
void sort_axes(hashrand::Walk& sorted, const hashrand::Walk& walk, const Axes& order) {
  int a = order.length;
  for (const int axis : order) {
    sorted.shape[--a] = walk.shape[axis], sorted.divisors[a] = divisor(walk.shape[axis]);
    sorted.position_strides[a] = walk.position_strides[axis];
    sorted.out.strides[a] = walk.out.strides[axis];
  }
}

}  // namespace

RelayCut::RelayCut(const StridedFill& fill) : fill_(fill) {
  if (fill.queue.context->architecture < 90 || fill.walk.gather.rows || fill.per_block == 1) return;
  if (!repays_a_search(fill) || !counters_share_upper_word(fill)) return;
  const Question question = Question::of(fill);
  for (const Answer& answer : answers) {
    if (!(answer.question == question)) continue;
    cost = answer.cost, launch_ = answer.launch;
    return;
  }
  switch (tuning.strided_kernel) {
    case bands_only: search<BandCut>(); break;
    case rings_only: search<RingCut>(); break;
    case boxes_only: search<BoxCut>(); break;
    default: search<BandCut, BoxCut, RingCut>();
  }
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
  const int engine = fill_.origin.engine;
  const Kernel kernel = fill_.fitted(kernels::fill_by_relay(
      launch_->kernel, engine, *plan.sampler, plan.dtype, launch_->slots, launch_->swaps));
  if (const u64 count = launch_->seams.count * fill_.per_sector) {
    const Kernel sewing = kernels::fill_seams(engine, *plan.sampler, plan.dtype, layout_of(plan));
    fill_.queue.context->load({kernel, sewing}, fill_.queue.embedder);
    const auto argument = fill_.argument(launch_->seams);
    const u64 blocks = striding_blocks(*fill_.queue.context, ceiling(count, 2));
    fill_.queue.launch(sewing, blocks, usual_threads, &argument);
  }
  const SharingKernel sharing(fill_.queue, kernel, u32(launch_->threads),
                              u32(launch_->shared_bytes));
  const auto start = [&](const auto& cut) {
    auto argument = fill_.argument(cut);
    static_assert(sizeof argument <= 4096, "the most that every driver passes to a kernel");
    sort_axes(argument->walk, fill_.walk, launch_->order);
    argument->cut.crew.block_high = u32(fill_.origin.position / fill_.per_block >> 32);
    sharing.launch(launch_->blocks, &argument);
  };
  std::visit(start, launch_->cut);
}

}  // namespace native::gpu
