// The CPU's work on the states of an array of generators.
#include "core/states.h"

#include "catalogue.h"
#include "host_queue.h"

namespace native::cpu {
namespace {

using hashrand::StoredState;

constexpr u64 grain = 1 << 15;

HASHRAND_COLD void spoil(const hashrand::Advance& job, u64 generator) {
  for (u64 value = 0; value < job.values_each; ++value) job.spoil(generator, value);
}

}  // namespace

void HostQueue::advance(const hashrand::Advance& job) {
  // No signal is answered, which would leave some moved and some not.
  const Unlocked unlocked(job.walk.states.count > grain ? embedder : nobody);
  const u64 count = job.walk.states.count;
  Workers{nobody, workers_for(count).threads}.share(count, grain, [&](u64 begin, u64 end) {
    const hashrand::Advance own = job;  // a copy cannot alias what is written
    own.walk.states.for_each(begin, end, [&](u64 generator, StoredState stored) HASHRAND_LAMBDA {
      if (!own.move(generator, stored)) spoil(job, generator);
    });
  });
}

void HostQueue::make_states(const NewStates& job, const Origin& origin) {
  const hashrand::Walk walk = job.walk(origin);
  workers_for(walk.count).share(walk.count, grain, [&](u64 begin, u64 end) {
    if (job.index_count != job.copies) {
      return isa().samplers.make_states(origin.engine, &walk, job.index_count, begin, end);
    }
    for (u64 i = begin; i < end; ++i) {
      const hashrand::Place place = walk.place<0>(i);
      StoredState{walk.out.data + place.out, sizeof(u32)}.store(walk.states[place.position].load());
    }
  });
}

bool can_all_take(const hashrand::States& states) {
  bool all = true;
  states.for_each(0, states.count, [&, each = states.each](u64, StoredState stored) {
    all &= stored.load().can_take(each);
  });
  return all;
}

void HostQueue::for_each_generator(const Lines& lines, const SortOne& sort) {
  const hashrand::States& states = *lines.origin.states;
  const auto sort_some = [&](HostQueue& queue, u64 begin, u64 end) {
    for (u64 g = begin; g < end; ++g) {
      const hashrand::State state = states[g].load();
      const Origin own = {lines.origin.engine, state.key, state.sequence, state.position};
      sort(queue, {own, lines.length, lines.outer / states.count, lines.inner}, g * states.each);
    }
  };
  if (states.each >= 8 * grain) return sort_some(*this, 0, states.count);
  workers_for(states.count * states.each)
      .share(states.count, grain / states.each + 1, [&](u64 begin, u64 end) {
        HostQueue alone(nobody, 1);
        sort_some(alone, begin, end);
      });
}

}  // namespace native::cpu
