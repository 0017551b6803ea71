#include "draw.h"

#include "core/tuning.h"
#include "faults.h"

namespace native {
namespace {

// A gated draw takes its positions before the verdict, and only a lone thread can always undo that.
bool may_gate(const Embedder& embedder) {
  return tuning.gates_draws == 1 ? !embedder.has_other_threads() : tuning.gates_draws;
}

}  // namespace

void make_resident(Queue& queue, Request& request) {
  for (Argument& parameter : request.parameters) {
    if (parameter.array) parameter.array = &queue.resident(*parameter.array);
  }
  if (request.gather.indices) request.gather.indices = &queue.resident(*request.gather.indices);
}

Staging::Staging(Queue& queue, const Law& law, const Arguments& given, bool check, Request& request,
                 const Origin* origin)
    : host_(queue.embedder, 1) {
  if (request.is_prepared || law.rule == Rule::order) return;
  if (law.rule == Rule::multivariate_normal) {
    add_factor(given.values[1].array->on_gpu ? queue : host_, given, check, request, origin);
  }
  bool any_on_gpu = false;
  for (const Argument& parameter : request.parameters) {
    any_on_gpu |= parameter.array && parameter.array->on_gpu;
  }
  if (any_on_gpu) make_resident(queue, request);
  // As in NumPy, any bounds will do for no integers.
  const bool is_moot = law.rule == Rule::integers && !request.shape.count();
  if (check && !is_moot && request.parameter_shape().count()) {
    Queue& checker = any_on_gpu || !queue.on_gpu ? queue : host_;
    // Normal rows have no gate: a factor may take seconds, and only the plain wait answers signals.
    request.needs_check = origin && any_on_gpu && request.shape.count() &&
                          law.rule != Rule::multivariate_normal && may_gate(queue.embedder);
    if (request.needs_check) return;
    if (const auto index = checker.find_fault(request, origin)) {
      refuse_element(checker, request, *index, law);
    }
  }
  request.is_checked = check;
  make_resident(queue, request);
}

void Staging::add_factor(Queue& maker, const Arguments& given, bool check, Request& request,
                         const Origin* origin) {
  enum { of_mean, of_cov, of_tolerance, of_validates, of_raises, of_pivots };
  const auto flag = [&](int which) { return given.values[which].number.bits != 0; };
  const View& cov = *given.values[of_cov].array;
  const u64 size = cov.shape[0], itemsize = about(request.dtype).itemsize;
  const u64 count = size * hashrand::factor_width(size) + 1;
  factor_ = View(maker.scratch(count * itemsize), {i64(count)}, request.dtype, maker.on_gpu);
  request.parameters[of_cov] = factor_;
  if (maker.on_gpu) make_resident(maker, request);  // the kernels depend on the layout there
  maker.factor({{cov.address, cov.element, false, {cov.strides[0], cov.strides[1]}},
                size,
                given.values[of_tolerance].number.as<hashrand::F64>(),
                reinterpret_cast<hashrand::F64*>(maker.scratch(8 * size * (size + 3))),
                reinterpret_cast<void*>(factor_.address),
                flag(of_pivots)},
               request, origin, check);
  if (!check || !flag(of_validates)) return;

  u64 verdict;
  maker.download(&verdict, factor_.address + (count - 1) * itemsize, itemsize);
  const hashrand::Operand stored = {u64(&verdict), request.dtype, false, {}};
  if (stored.load(0).as<hashrand::F64>() != double(hashrand::indefinite)) return;
  const char* const message = "cov is not symmetric and positive semidefinite";
  if (flag(of_raises)) fail(Error::value, message);
  maker.embedder.warn(message);
}

void deliver(Queue& queue, const Law& law, const Request& request, const Origin& origin) {
  if (request.needs_check) {
    const auto index = queue.fill_if_sound(request, origin, request);
    return index ? refuse_element(queue, request, *index, law) : void();
  }
  if (law.rule != Rule::order) {
    return origin.states ? queue.fill_and_advance(request, origin) : queue.fill(request, origin);
  }
  const Lines lines = {origin, u64(request.shape.back()), origin.states ? origin.states->count : 1};
  queue.argsort(lines, request.out->address, about(request.dtype).itemsize);
  if (origin.states) queue.advance(plan_advance(origin, request.out, nullptr));
}

}  // namespace native
