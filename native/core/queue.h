// Where one call's work goes: the CPU, or a CUDA stream in a GPU's context.
#pragma once

#include <optional>

#include "draws.h"
#include "embedder.h"
#include "hashrand/math/cholesky.h"
#include "states.h"

namespace native {

// Positions from the origin's on, as (outer, length, inner), to be sorted along `length`.
struct Lines {
  Origin origin;
  u64 length, outer = 1, inner = 1;

  hashrand::Lines packed() const {
    return {origin.address(), outer * inner, length, inner, origin.own_states()};
  }
};

class Queue {
 public:
  const bool on_gpu;
  const Embedder& embedder;

  // Memory that lasts as long as the queue, aligned for any vector.
  virtual u64 scratch(u64 bytes) = 0;

  // The same values where this device can read them, as long as the queue lasts.
  virtual const View& resident(const View& view) = 0;

  // Copies to the host, once the work so far is done.
  virtual void download(void* to, u64 from, u64 bytes) = 0;

  // Plans and runs. The request is not empty, and its arrays are resident.
  virtual void fill(const Request& request, const Origin& origin) = 0;

  // For an array of generators. One that lacks the positions is marked, and its values are spoilt.
  virtual void fill_and_advance(const Request& request, const Origin& origin) {
    const hashrand::Advance job = plan_advance(origin, request.out, nullptr);
    fill(request, origin);
    advance(job);
  }
  virtual void advance(const hashrand::Advance& job) = 0;
  virtual void make_states(const NewStates& job, const Origin& origin) = 0;

  // With `check`, it returns the first refusal, as Picking's verdict. Without, it moves an array of
  // generators on.
  virtual std::optional<u64> pick(const hashrand::Categorical& job, const Origin& origin,
                                  bool check) = 0;
  virtual void map(const hashrand::Map& map, const Origin& origin) = 0;
  virtual void apply_order(const hashrand::Ordering& job, bool is_inverse) = 0;
  virtual void fill_sobol(const hashrand::SobolPoints& points, SobolKind kind) = 0;

  // The index in C order, within `parameter_shape`, of the first bad element or row. An `origin`
  // is a hint that the request will then be filled from it.
  virtual std::optional<u64> find_fault(const Request& request, const Origin* origin) = 0;

  // Fills from a request that is sound if `checked` is, or else returns that one's first fault.
  virtual std::optional<u64> fill_if_sound(const Request& request, const Origin& origin,
                                           const Request& checked) {
    const std::optional<u64> first = find_fault(checked, nullptr);
    if (!first) fill(request, origin);
    return first;
  }

  // Of the request's covariance. An `origin` is the same hint, and `will_check` another.
  virtual void factor(const hashrand::Factoring& job, const Request& request,
                      const Origin* origin, bool will_check) = 0;

  // Writes each line's order, one line after another, as integers of 4 or 8 bytes.
  virtual void argsort(const Lines& lines, u64 out, int itemsize) = 0;

 protected:
  Queue(bool on_gpu, const Embedder& embedder) : on_gpu(on_gpu), embedder(embedder) {}
  Queue(const Queue&) = delete;
  ~Queue() = default;
};

}  // namespace native
