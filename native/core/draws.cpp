#include "draws.h"

#include "float_mode.h"

namespace native {
namespace {

using hashrand::Categorical;

Request request_for(const View& out) {
  Request request;
  request.out = &out, request.dtype = out.element, request.shape = out.shape;
  return request;
}

}  // namespace

Categorical plan_categorical(const View& items, int axis, bool holds_weights,
                             const Argument* options, const Origin& origin, const View& out) {
  const Dims positions = c_strides(items.shape, 1);
  View firsts = items;
  Dims line_positions;
  firsts.shape.clear(), firsts.strides.clear();
  for (int a = 0; a < items.shape.size(); ++a) {
    if (a == axis) continue;
    firsts.shape.push(items.shape[a]), firsts.strides.push(items.strides[a]);
    line_positions.push(positions[a]);
  }
  Request request = request_for(out);
  request.position_strides = &line_positions;
  request.parameters[Categorical::of_items] = firsts;
  std::copy_n(options, max_parameters - 1, request.parameters + 1);

  Unset<Categorical> job;
  lay_out(job->lines.walk, request, origin);
  job->lines.values_each = origin.states ? out.count() / origin.states->count : 0;
  job->lines.has_counts = false;
  job->length = u32(items.shape[axis]);
  job->step = items.strides[axis], job->position_step = positions[axis];
  job->holds_weights = holds_weights;
  const auto may_differ = [&](int which, double usual) {
    const Argument& option = request.parameters[which];
    return option.array || option.number.as<hashrand::F64>() != usual;
  };
  job->has_filters = may_differ(Categorical::of_top_k, 0) || may_differ(Categorical::of_top_p, 1) ||
                     may_differ(Categorical::of_min_p, 0);
  return job.value;
}

hashrand::Map plan_map(const View& x, double p, const Origin& origin, const View& out) {
  Request request = request_for(out);
  request.parameters[0] = x;
  const hashrand::DefaultFloatMode mode;
  Unset<hashrand::Map> map;
  lay_out(map->walk, request, origin);
  map->keep = hashrand::Bernoulli(1 - p);
  map->factor = p < 1 ? 1 / (1 - p) : 0;
  map->narrow_factor = hashrand::to<hashrand::F32>(map->factor);
  return map.value;
}

hashrand::Ordering plan_ordering(const Origin& keys, u64 length, u64 start, u64 step,
                                 const View* numbers, const View& out) {
  Request request = request_for(out);
  if (numbers) request.parameters[0] = *numbers;
  const Dims strides = c_strides(out.shape, step);
  request.position_strides = &strides;
  Unset<hashrand::Ordering> job;
  lay_out(job->walk, request, {0, 0, 0, start});
  hashrand::Feistel& order = job->order = hashrand::Feistel(length);
  const hashrand::Key key = keys.address().key;
  for (u32 n = 0; n < order.steps; ++n) {
    const hashrand::Block block = hash_one(keys.engine, key, n, hashrand::domains::word32);
    std::copy_n(block.word, 4, order.keys[n]);
  }
  return job.value;
}

}  // namespace native
