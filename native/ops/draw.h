// The steps of a draw between its request and its plan.
#pragma once

#include "cpu/host_queue.h"
#include "law.h"

namespace native {

// Puts a request's arrays where the queue can read them.
void make_resident(Queue& queue, Request& request);

// It holds what the request then points to.
class Staging {
 public:
  // Works out a covariance's factor, checks the arrays' values where they are, and makes them
  // resident. Everything that can refuse a draw has happened when it returns, unless it has set
  // `needs_check`. It may do that if it is told the `origin` that the draw will probably have.
  Staging(Queue& queue, const Law& law, const Arguments& given, bool check, Request& request,
          const Origin* origin = nullptr);

 private:
  void add_factor(Queue& maker, const Arguments& given, bool check, Request& request,
                  const Origin* origin);

  cpu::HostQueue host_;
  View factor_;
};

// Writes `request.out`, and moves an array of generators on.
void deliver(Queue& queue, const Law& law, const Request& request, const Origin& origin);

}  // namespace native
