#include "host_queue.h"

#include <sched.h>
#include <sys/mman.h>

#include <cctype>
#include <cstring>

#include "catalogue.h"
#include "core/tuning.h"

namespace native::cpu {
namespace {

constexpr u64 max_threads = 1024;
constexpr u64 values_per_thread = 1 << 17;  // fewer do not repay starting a thread
constexpr u64 brief_values = 1 << 8;        // at most tens of microseconds
constexpr u64 grain = 1 << 16;

u64 values_in(const Plan& plan) {
  return plan.walk().count * (plan.sampler->form == Sampler::per_row ? plan.layout->length : 1);
}

// Rows are drawn side by side, so even long ones go some at a time, if each thread still has some.
u64 row_grain(const hashrand::RowWalk& rows, const Workers& workers) {
  if (!workers.threads) return rows.walk.count;
  const u64 abreast =
      std::min({u64(32), (1 << 20) / rows.length, rows.walk.count / workers.threads});
  return std::max((1 << 14) / rows.length + 1, abreast);
}

const RowFunctions& row_functions(const Sampler& sampler) {
  return *static_cast<const RowFunctions*>(in_use(sampler).loops);
}

}  // namespace

u64 thread_setting() {
  const char* const setting = std::getenv("HASHRAND_NUM_THREADS");
  if (!setting) return 0;
  char* rest;
  const long long count = std::strtoll(setting, &rest, 10);
  const bool is_number = rest != setting;
  while (std::isspace(static_cast<unsigned char>(*rest))) ++rest;
  if (*rest || (is_number && (count < 1 || u64(count) > max_threads))) {
    fail(Error::value, "HASHRAND_NUM_THREADS must be from 1 to ", max_threads, ", not '",
         std::string(setting).substr(0, 60), "'");
  }
  return count;
}

u64 core_count() {
#if defined(__linux__)
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1u, std::thread::hardware_concurrency());
}

HostMemory allocate(u64 bytes) {
  constexpr u64 huge_page = 2 << 20;
  const bool is_large = bytes >= 2 * huge_page;
  void* memory;
  if (!tuning.allows_allocation() ||
      posix_memalign(&memory, is_large ? huge_page : 64, std::max<u64>(bytes, 1))) {
    fail(Error::memory, "no room for ", bytes, " bytes of scratch memory");
  }
#if defined(MADV_HUGEPAGE)
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);  // a sort scatters all over it
#endif
  return HostMemory(memory);
}

Fault prepare(Request& request) {
  Parameter numbers[max_parameters];
  for (int p = 0; p < max_parameters; ++p) numbers[p] = request.parameters[p].number;
  DefaultFloatMode mode;
  const Fault fault = in_use(*request.sampler).prepare(numbers, &request.prepared);
  request.is_prepared = !fault.text;
  return fault;
}

void run(const Plan& plan, const Origin& origin, const Pointers& pointers, const Workers& workers) {
  const WideLoops* const wide = isa().wide;
  Unset<hashrand::RowWalk> rows;
  if (plan.sampler->form == Sampler::per_row) {
    plan.complete(rows.value, origin, pointers);
    const auto fill = row_functions(*plan.sampler).fill;
    return workers.share(rows->walk.count, row_grain(rows.value, workers),
                         [&](u64 begin, u64 end) { fill(origin.engine, wide, &rows, begin, end); });
  }
  plan.complete(rows->walk, origin, pointers);
  const Sampler& sampler = in_use(*plan.sampler);
  const auto fill = isa().samplers.fill;
  const void* const prepared = plan.is_prepared ? &plan.prepared : nullptr;
  const void* const steps = wide ? wide->catalogue[&sampler - isa().samplers.catalogue] : nullptr;
  const Fill job = {sampler, origin.engine, &rows->walk, prepared, wide, steps};
  workers.share(rows->walk.count, grain, [&](u64 begin, u64 end) { fill(job, begin, end); });
}

Workers HostQueue::workers_for(u64 values) const {
  if (values < 2 * values_per_thread) return {embedder, values > brief_values};
  const u64 limit = thread_limit_ ? thread_limit_ : core_count();
  return {embedder, std::min(limit, values / values_per_thread)};
}

u64 HostQueue::scratch(u64 bytes) { return u64(scratch_.emplace_back(allocate(bytes)).get()); }

void HostQueue::download(void* to, u64 from, u64 bytes) {
  std::memcpy(to, reinterpret_cast<const void*>(from), bytes);
}

void HostQueue::fill(const Request& request, const Origin& origin) {
  const Plan plan(request, Plan::to_fill);
  run(plan, origin, Pointers(request), workers_for(values_in(plan)));
}

std::optional<u64> HostQueue::find_fault(const Request& request, const Origin*) {
  const Plan plan(request, Plan::to_check);
  Unset<hashrand::RowWalk> rows;
  plan.complete(rows.value, {}, Pointers(request));
  const bool has_rows = request.has_rows();
  const Sampler& sampler = in_use(*plan.sampler);
  const auto find = isa().samplers.find_fault;
  const u64 count = rows->walk.count;
  std::atomic<u64> first{count};
  workers_for(values_in(plan)).share(count, has_rows ? 1 << 12 : grain, [&](u64 begin, u64 end) {
    if (begin > first + grain) return;  // a share's ends move by far less
    Fault fault;
    const u64 found = has_rows ? row_functions(*plan.sampler).find_fault(&rows, begin, end, &fault)
                               : find(sampler, &rows->walk, begin, end);
    u64 known = first;
    while (found < known && !first.compare_exchange_weak(known, found)) continue;
  });
  return first < count ? std::optional<u64>(first) : std::nullopt;
}

Fault HostQueue::row_fault(const Request& request) const {
  Unset<hashrand::RowWalk> rows;
  Plan(request, Plan::to_check).complete(rows.value, {}, Pointers(request));
  DefaultFloatMode mode;
  Fault fault;
  row_functions(*request.sampler).find_fault(&rows, 0, 1, &fault);
  return fault;
}

void HostQueue::factor(const hashrand::Factoring& job, const Request& request, const Origin*,
                       bool) {
  Attentive pause(embedder);
  DefaultFloatMode mode;
  isa().rows.factor(&job, request.dtype == Storage::float64, pause);
}

void HostQueue::interleave(InterleaveLoops::Loop loop, int engine, const void* keys, u64 position,
                           u32 width, u64 first, u64 count, u32* out) const {
  const u64 rows_at_once = 64 * (1024 / width + 1);  // whole batches, and about 2^16 words
  workers_for(count * width).share(count, rows_at_once, [&](u64 begin, u64 end) {
    loop(engine, keys, position, width, first + begin, first + end, out + begin * width);
  });
}

}  // namespace native::cpu
