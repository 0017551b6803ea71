#include "states.h"

namespace native {

using hashrand::States;

Dims shape_of_generators(const View& states) {
  return Dims(states.shape.begin(), states.shape.size() - 1);
}

States describe_states(const View& view, u64 each) {
  Axis<1> axes[Dims::capacity];
  int count = view.shape.size() - 1;
  for (int a = 0; a < count; ++a) axes[a] = {u64(view.shape[a]), {u64(view.strides[a])}};
  count = view.count() ? merge_axes(axes, count) : 0;
  if (!count) axes[count++] = {1, {0}};
  if (count > States::max_axes) {
    fail(Error::value, "states has over ", States::max_axes, " axes that cannot be merged");
  }
  States states = {view.address, view.strides.back(), view.count() / hashrand::State::words,
                   u64(count), {}, {}, each, divisor(each), false};
  for (int a = 0; a < count; ++a) {
    states.shape[a] = axes[a].length, states.strides[a] = axes[a].strides[0];
  }
  return states;
}

hashrand::Advance plan_advance(const Origin& origin, const View* out, const View* counts) {
  Request request;
  request.dtype = out ? out->element : Storage::uint32;
  request.out = out;
  if (out || counts) request.shape = out ? out->shape : counts->shape;
  if (counts) request.parameters[0] = *counts;
  Unset<hashrand::Advance> job;
  lay_out(job->walk, request, origin);
  job->values_each = out ? out->count() / origin.states->count : 0;
  job->has_counts = counts;
  return job.value;
}

NewStates::NewStates(const View& out, const View* parents) : first_words_(out) {
  first_words_.shape.pop(), first_words_.strides.pop();
  request.dtype = out.element;
  request.out = &first_words_;
  request.shape = first_words_.shape;
  // An element's position is the number of its parent.
  const Dims own = parents ? shape_of_generators(*parents) : Dims(), strides = c_strides(own, 1);
  for (int axis = own.size() - request.shape.size(); axis < own.size(); ++axis) {
    parent_strides_.push(axis < 0 || own[axis] == 1 ? 0 : strides[axis]);
  }
  request.position_strides = &parent_strides_;
}

hashrand::Walk NewStates::walk(const Origin& origin) const {
  Unset<hashrand::Walk> walk;
  lay_out(walk.value, request, origin);
  return walk.value;
}

}  // namespace native
