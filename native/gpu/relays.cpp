#include "relays.h"

#include "bands.h"
#include "boxes.h"
#include "cpu/host_queue.h"
#include "rings.h"

namespace native::gpu {
namespace {

using hashrand::max_axes;

constexpr size_t most_answers = 32;
constexpr size_t fills_before_contest = 2, most_rivals = 7, cores_to_spare = 6;

bool repays_a_search(const StridedFill& fill) {
  const double saving = (fill.to_beat - 0.87) * double(fill.walk.count);
  return fill.is_large() && saving >= double(tuning.least_tiled);
}

// A fill that is no whole number of blocks leaves its generator at another place in one. One search
// and one contest serve all those places.
StridedFill recurring(StridedFill fill) {
  if (Axes::chain_of(fill.walk).length == int(fill.walk.axes)) fill.recurs_after = fill.walk.count;
  return fill;
}

// All that a search and its kernels depend on.
struct Question {
  u64 context = 0, sampler = 0, is_standard = 0, engine = 0, dtype = 0;
  u64 most_lead = 0, place_in_sector = 0;
  struct { u64 length, position, out; } axes[max_axes] = {};
  u64 settings[5] = {tuning.least_tiled, tuning.hashers, tuning.processors, tuning.strided_kernel,
                     tuning.sews_seams};

  static Question of(const StridedFill& fill) {
    const hashrand::Walk& walk = fill.walk;
    Question question = {fill.queue.context->id,
                         reinterpret_cast<u64>(fill.plan.sampler),
                         fill.is_standard(),
                         u64(fill.origin.engine),
                         u64(fill.plan.dtype),
                         fill.most_lead(~0u),
                         fill.pointers.out % hashrand::sector_bytes};
    for (u64 a = 0; a < walk.axes; ++a) {
      question.axes[a] = {walk.shape[a], walk.position_strides[a], u64(walk.out.strides[a])};
    }
    return question;
  }

  bool operator==(const Question& other) const { return !std::memcmp(this, &other, sizeof other); }
};

// If it beats `fill.to_beat`.
template <class... Cuts> std::optional<RelayLaunch> cheapest(StridedFill fill) {
  std::optional<RelayLaunch> best;
  const auto take = [&](const auto& cut) {
    if (cut.cost < fill.to_beat) fill.to_beat = cut.cost, best = cut.described();
  };
  (take(Cuts(fill)), ...);
  return best;
}

std::optional<RelayLaunch> favourite_of(const StridedFill& fill) {
  switch (tuning.strided_kernel) {
    case bands_only: return cheapest<BandCut>(fill);
    case rings_only: return cheapest<RingCut>(fill);
    case boxes_only: return cheapest<BoxCut>(fill);
    default: return cheapest<BandCut, BoxCut, RingCut>(fill);
  }
}

// The best cut of each kind for each size of team, and the best if shared sectors turn out cheap.
// The cheapest come first.
std::vector<RelayLaunch> rivals_of(const RelayLaunch& favourite, StridedFill fill) {
  std::vector<RelayLaunch> rivals;
  const auto enter = [&](const std::optional<RelayLaunch>& rival) {
    const auto is_like = [&](const RelayLaunch& other) { return rival->is_like(other); };
    if (!rival || is_like(favourite) || std::any_of(rivals.begin(), rivals.end(), is_like)) return;
    rivals.push_back(*rival);
  };
  fill.to_beat = 1.08 * favourite.cost;
  for (const u32 hashers : Team::sizes) {
    fill.hashers = hashers;
    enter(cheapest<BandCut>(fill)), enter(cheapest<BoxCut>(fill)), enter(cheapest<RingCut>(fill));
  }
  fill.hashers = 0, fill.split_weight = 0.25;
  enter(cheapest<BoxCut>(fill)), enter(cheapest<RingCut>(fill));
  std::sort(rivals.begin(), rivals.end(), [](auto& a, auto& b) { return a.cost < b.cost; });
  return rivals;
}

// No call compiles for rivals alone, but one's kernel may compile beside a slow favourite's. Each
// makes the wait a tenth longer, even with cores to spare, and three may take over a second.
void load_with_a_rival(const RelayLaunch& favourite, const StridedFill& fill) {
  if (favourite.cost < slow_cost || engines[fill.origin.engine].is_slow) return;
  Context& context = *fill.queue.context;
  const Kernel own = favourite.kernel(fill);
  if (context.loaded(own) || favourite.lacks_seams(fill)) return;
  if (cpu::core_count() < cores_to_spare) return;
  for (const RelayLaunch& rival : rivals_of(favourite, fill)) {
    const Kernel other = rival.kernel(fill);
    if (other == own || context.loaded(other) || rival.lacks_seams(fill)) continue;
    return context.load({own, other}, fill.queue.embedder);
  }
}

std::vector<RelayLaunch> loaded_rivals_of(const RelayLaunch& favourite, const StridedFill& fill) {
  std::vector<RelayLaunch> loaded;
  for (const RelayLaunch& rival : rivals_of(favourite, fill)) {
    if (loaded.size() < most_rivals && rival.is_loaded(fill)) loaded.push_back(rival);
  }
  return loaded;
}

thread_local std::vector<std::shared_ptr<RelayCut::Answer>> answers;  // the oldest first

}  // namespace

struct RelayCut::Answer {
  Question question;
  std::optional<RelayLaunch> favourite;
  u64 fills = 0;
  std::vector<RelayLaunch> rivals = {};
  Contest contest = {};
};

RelayCut::RelayCut(const StridedFill& fill) : fill_(recurring(fill)) {
  if (fill.queue.context->architecture < 90 || fill.walk.gather.rows || fill.per_block == 1) return;
  if (!repays_a_search(fill) || !Counters::of(fill).are_near()) return;
  const Question question = Question::of(fill_);
  const auto fits = [&](const auto& answer) { return answer->question == question; };
  const auto known = std::find_if(answers.begin(), answers.end(), fits);
  if (known != answers.end()) {
    answer_ = *known;
  } else {
    if (answers.size() == most_answers) answers.erase(answers.begin());
    answer_ = answers.emplace_back(new Answer{question, favourite_of(fill_)});
  }
  if (answer_->favourite) cost = answer_->favourite->cost;
}

void RelayCut::launch() const {
  auto& [question, favourite, fills, rivals, contest] = *answer_;
  if (!fill_.is_longest() || fill_.queue.is_captured || tuning.strided_kernel) {
    return favourite->start(fill_);
  }
  const auto start = [this](const Contest::Turn& turn) {
    const auto& cut = turn.entrant ? answer_->rivals[turn.entrant - 1] : *answer_->favourite;
    cut.start(fill_, turn.watch);
  };
  // Such a fill has a kernel of its own, so its time would say nothing of the others.
  if (Counters::of(fill_).straddle()) return start({contest.leader(), {}});
  const u64 earlier_fills = fills++;
  if (!earlier_fills) load_with_a_rival(*favourite, fill_);
  if (earlier_fills < fills_before_contest) return favourite->start(fill_);
  start(contest.next(fill_.queue.context->stopwatches, 1 + rivals.size()));
  // The GPU has work meanwhile.
  if (earlier_fills == fills_before_contest) rivals = loaded_rivals_of(*favourite, fill_);
}

}  // namespace native::gpu
