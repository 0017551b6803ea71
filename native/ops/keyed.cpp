#include "keyed.h"

#include <map>

namespace native {
namespace {

std::map<std::string, Law>& laws = *new std::map<std::string, Law>;

// Its first axes take the lengths of `shape`'s, which leaves it `own_axes` more.
View spread(View view, const Dims& shape, int own_axes) {
  for (int axis = 0; axis < view.shape.size() - own_axes; ++axis) {
    if (axis >= shape.size() || (view.shape[axis] != 1 && view.shape[axis] != shape[axis])) {
      fail(Error::value, "an array of shape ", view.shape, " does not broadcast to ", shape);
    }
    if (view.shape[axis] == 1) view.strides[axis] = 0;
    view.shape[axis] = shape[axis];
  }
  return view;
}

// view[i], where a first axis of length 1 broadcasts.
View part(const View& view, i64 i) {
  View result = view;
  result.address += view.shape[0] > 1 ? i * view.strides[0] : 0;
  result.shape = Dims(view.shape.begin() + 1, view.shape.size() - 1);
  result.strides = Dims(view.strides.begin() + 1, view.shape.size() - 1);
  return result;
}

struct FixedOrigin {
  hashrand::States states;
  Origin origin;

  // The generators share `positions` evenly.
  FixedOrigin(int engine, const View& key, u64 positions)
      : states(describe_states(key, positions / (key.count() / hashrand::State::words))),
        origin{engine, 0, 0, 0, &states} {
    states.is_fixed = true;
  }
};

// A covariance is one matrix. More axes come from a framework's vmap, and are taken in turn.
void draw_in_turn(Queue& queue, const KeyedCall& call, const View& key, const View& out) {
  for (i64 i = 0; i < out.shape[0]; ++i) {
    KeyedCall one = call;
    const View mean = part(*call.values[0].array, i), cov = part(*call.values[1].array, i);
    one.values[0] = mean, one.values[1] = cov;
    run_keyed(queue, one, part(key, i), part(out, i));
  }
}

void draw(Queue& queue, const Law& law, const KeyedCall& call, const View& key, const View& out) {
  Arguments given;
  std::copy_n(call.values, call.count, given.values);
  View per_row;
  for (size_t i = 0; i < law.slots.size(); ++i) {
    const View* const array = given.values[i].array;
    if (array && law.slots[i].takes == Takes::count_per_row) {
      per_row = *array, given.values[i] = per_row;
      per_row.shape.push(1), per_row.strides.push(0);
    }
    if (!array || law.slots[i].takes != Takes::covariance || array->shape.size() == 2) continue;
    if (array->count() != u64(array->shape.back() * array->shape.back())) {
      return draw_in_turn(queue, call, key, out);
    }
    for (per_row = *array; per_row.shape.size() > 2;) per_row = part(per_row, 0);
    given.values[i] = per_row;
  }
  const Dims generators = shape_of_generators(key);
  given.out = &out, given.generators = &generators;
  Request request;
  make_request(law, given, request);
  request.out = &out;
  const Staging staging(queue, law, given, false, request);
  deliver(queue, law, request, FixedOrigin(call.engine, key, out.count()).origin);
}

// (items, axis from the end, whether they are weights, *options)
void pick(Queue& queue, const KeyedCall& call, const View& key, const View& out) {
  const View& given = *call.values[0].array;
  const int axis = given.shape.size() + int(i64(call.values[1].number.bits));
  Dims shape;
  for (int a = 0; a < given.shape.size(); ++a) {
    shape.push(a == axis ? given.shape[a] : out.shape[a - (a > axis)]);
  }
  const View items = spread(given, shape, 0);
  const FixedOrigin fixed(call.engine, key, items.count());
  const bool holds_weights = call.values[2].number.bits;
  queue.pick(plan_categorical(items, axis, holds_weights, call.values + 3, fixed.origin, out),
             fixed.origin, false);
}

// (x), or for dropout (x, p)
void map(Queue& queue, const KeyedCall& call, const View& key, const View& out) {
  const FixedOrigin fixed(call.engine, key, out.count());
  const View x = spread(*call.values[0].array, out.shape, 0);
  const double p = call.values[1].number.as<hashrand::F64>().raw;
  queue.map(plan_map(x, p, fixed.origin, out), fixed.origin);
  queue.advance(plan_advance(fixed.origin, &out, nullptr));
}

void make_keys(Queue& queue, const KeyedCall& call, const View& key, const View& out) {
  const bool is_seeded = call.name == "key", is_advanced = call.name == "advance";
  const FixedOrigin parents(call.engine, key, out.count() / hashrand::State::words);
  NewStates job(out, is_seeded ? nullptr : &key);
  job.index_count = is_seeded ? 0 : is_advanced ? NewStates::copies : call.count;
  if (!is_advanced) std::copy_n(call.values, max_parameters, job.request.parameters);
  if (is_seeded) job.request.parameters[1] = u64(0);
  queue.make_states(job, is_seeded ? Origin{} : parents.origin);
  if (!is_advanced) return;
  const Argument& count = call.values[0];
  const hashrand::States states = describe_states(out, count.number.bits);
  const View counts = count.array ? spread(*count.array, out.shape, 0) : View();
  queue.advance(plan_advance({0, 0, 0, 0, &states}, nullptr, count.array ? &counts : nullptr));
}

}  // namespace

void name_law(std::string name, const Law& law) { laws.emplace(std::move(name), law); }

void run_keyed(Queue& queue, const KeyedCall& call, const View& given_key, const View& out) {
  const bool is_words = given_key.element == Storage::int32 || given_key.element == Storage::uint32;
  if (!is_words || !given_key.shape.size() || given_key.shape.back() != hashrand::State::words) {
    fail(Error::type, "key must be 32-bit integers, with 6 on its last axis");
  }
  if (!out.count()) return;
  const View key = spread(given_key, out.shape, 1);
  const std::string& name = call.name;
  if (const auto law = laws.find(name); law != laws.end()) {
    return draw(queue, law->second, call, key, out);
  }
  if (name == "categorical") return pick(queue, call, key, out);
  if (name == "dropout" || name == "round_stochastic") return map(queue, call, key, out);
  if (name == "key" || name == "child" || name == "advance") {
    return make_keys(queue, call, key, out);
  }
  fail(Error::value, "this hashrand has no function '", name.substr(0, 60), "'; upgrade it");
}

}  // namespace native
