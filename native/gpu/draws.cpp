// Chooses and launches the kernels of the draws in cuda/hashrand/draws.
#include "draws.h"

#include <numeric>

#include "core/tuning.h"
#include "gpu_queue.h"

namespace native::gpu {
namespace {

using hashrand::Categorical;
using hashrand::DenseMap;
using hashrand::Picking;
using hashrand::SobolFill;

// With a `group` of 0, a thread has a line.
Kernel pick_lines(int engine, Storage items, bool has_filters, u32 group) {
  const Kernel kernel = {group ? "pick_long_lines" : "pick_short_lines", "categorical", nullptr,
                         {engines[engine].cpp, about(items).cpp}};
  return group ? kernel.with({has_filters, int(group)}) : kernel.with({has_filters});
}

Kernel map_kernel(int engine, Storage in, Storage out, bool is_dense, bool is_flat) {
  constexpr const char* operations[][2] = {{"Dropout<Half>", "RoundStochastic<Half>"},
                                           {"Dropout<BFloat16>", "RoundStochastic<BFloat16>"},
                                           {"Dropout<float>"},
                                           {"Dropout<double>"}};
  const char* const operation = operations[int(out) - int(Storage::float16)][in != out];
  const Kernel kernel = {is_dense ? "map_dense" : "map_walk", "map", nullptr,
                         {engines[engine].cpp, operation}};
  return is_dense ? kernel.with({is_flat}) : kernel;
}

Kernel apply_order(bool is_inverse, bool has_one_axis) {
  return Kernel{"apply_order", "feistel", nullptr}.with({is_inverse, has_one_axis ? -1 : 0});
}

Kernel fill_sobol(SobolKind kind) {
  return Kernel{"fill_sobol", "sobol", nullptr, {about(kind.dtype).cpp}}
      .with({kind.is_normal, kind.is_scrambled});
}

constexpr u64 most_threads = 1024;  // that a processor holds of pick_long_lines
constexpr u64 most_split_lines = 1024, most_parts_each = 7;  // the second is for a processor

// The split that leaves the busiest processor the least to do. Costs are in items.
u64 parts_of_a_line(u64 lines, u64 length, u64 processors) {
  constexpr u64 of_a_part = 4096, of_joining = 32768;
  u64 best = 1, least = ceiling(lines, processors) * (length + of_a_part);
  for (u64 each = 1; each <= most_parts_each && lines <= most_split_lines; ++each) {
    const u64 parts = std::min(each * processors / lines, length / of_a_part);
    if (parts < 2) continue;
    const u64 cost = each * (length / parts + of_a_part) + of_joining;
    if (cost < least) best = parts, least = cost;
  }
  return best;
}

// Teams fill the processors. If they are many, each is as large as hides its waits.
u64 team_size(const Categorical& job, u64 teams, u64 length, u64 processors) {
  const auto taking = [&](u64 groups) {
    return ceiling(length, groups * Picking::group * 32) * 32;
  };
  const u64 share = std::min(most_threads / ceiling(teams, processors) / 32 * 32, taking(1));
  if (!job.has_filters) return std::max(share, std::min<u64>(taking(16), 256));
  const hashrand::Operand& top_k = job.lines.walk.parameters[Categorical::of_top_k];
  // Without a list of the first k, the few lines that race again set the time.
  if (top_k.is_constant && !top_k.data) {
    return std::max({share, std::min<u64>(taking(8), 512), std::min(taking(16), most_threads)});
  }
  return share >= 192 ? share : std::max(share, std::min<u64>(taking(4), 256));
}

}  // namespace

std::optional<u64> GpuQueue::pick(const hashrand::Categorical& job, const Origin& origin,
                                  bool check) {
  if (check) refuse_in_graph("wait for a check", "pass check=False");
  const hashrand::Operand& items = job.lines.walk.parameters[0];
  const u64 lines = job.lines.walk.count, length = job.length, processors = context->processors;
  const bool is_contiguous = job.step == about(items.storage).itemsize && job.position_step == 1;
  const bool advances = origin.states && !check;
  const bool has_one_line_each = job.lines.values_each == 1;
  Picking picking = {job, {}, advances && has_one_line_each, 1, job.length, nullptr, nullptr};

  // A team's fixed cost is that of some hundred items.
  const bool fills_threads = lines >= 256 * processors && (!job.has_filters || !is_contiguous);
  const bool by_threads =
      tuning.row_threads ? tuning.row_threads == 1
                         : length <= 32 || (fills_threads && (length <= 256 || !is_contiguous));
  const u32 group = by_threads ? 0 : is_contiguous ? Picking::group : 1;
  const u64 parts = by_threads || job.has_filters ? 1 : parts_of_a_line(lines, length, processors);
  if (parts > 1) {
    picking.part_length = u32(ceiling(length, parts * Picking::group) * Picking::group);
    picking.parts = u32(ceiling(length, picking.part_length));
    const u64 counts = most_split_lines * sizeof(u32);
    const u64 memory = counters(counts, most_parts_each * processors * sizeof *picking.winners);
    picking.arrivals = reinterpret_cast<u32*>(memory);
    picking.winners = reinterpret_cast<decltype(picking.winners)>(memory + counts);
  }
  u64 threads = team_size(job, lines * picking.parts, picking.part_length, processors);
  threads = by_threads ? 128 : tuning.row_threads ? tuning.row_threads : threads;
  if (check) picking.verdict = context->take_verdict(embedder, cuda_stream);
  const u64 blocks = by_threads ? ceiling(lines, threads) : lines * picking.parts;
  launch(pick_lines(origin.engine, items.storage, job.has_filters, group).from(origin),
         std::min<u64>(blocks, 1 << 30), u32(threads), &picking);
  if (advances && !picking.advances) advance(job.lines);
  return check ? read_verdict(picking.verdict) : std::nullopt;
}

void GpuQueue::map(const hashrand::Map& map, const Origin& origin) {
  const hashrand::Walk& walk = map.walk;
  const hashrand::Operand &x = walk.parameters[0], &out = walk.out;
  const i64 in_size = about(x.storage).itemsize, out_size = about(out.storage).itemsize;
  const u64 group = hashrand::map_group(u32(in_size));
  const u64 last = walk.axes - 1;
  const u64 length = std::gcd(walk.shape[last], origin.states ? origin.states->each : 0);
  u64 misfit = x.data / in_size - out.data / out_size;
  for (u64 a = 0; a < last; ++a) misfit |= x.strides[a] / in_size - out.strides[a] / out_size;
  const bool is_dense = x.strides[last] == in_size && out.strides[last] == out_size &&
                        misfit % group == 0 && length >= 8 * group;
  const bool is_flat = length == walk.count && out.data / out_size % group == 0;
  const Kernel kernel =
      map_kernel(origin.engine, x.storage, out.storage, is_dense, is_flat).from(origin);
  if (!is_dense) return launch(kernel, striding_blocks(*context, walk.count), usual_threads, &map);
  constexpr u32 threads = 64;
  const u64 parts = ceiling(length / group, DenseMap::share);
  const DenseMap job = {map, walk.count / length, length, parts, divisor(parts)};
  launch(kernel, ceiling(job.rows * parts, threads / 32), threads, &job);
}

void GpuQueue::apply_order(const hashrand::Ordering& job, bool is_inverse) {
  launch(gpu::apply_order(is_inverse, job.walk.axes == 1),
         ceiling(job.walk.count, hashrand::orderings_per_thread * usual_threads), usual_threads,
         &job);
}

void GpuQueue::fill_sobol(const hashrand::SobolPoints& points, SobolKind kind) {
  // Rows of whole cache lines, wide enough that few threads are idle at their end.
  SobolFill fill = {points, 3, SobolFill::least_rows, 0, 0};
  while (fill.shift < 5 || points.dimensions << fill.shift < 4096) {
    if (points.count >> fill.shift < 4 * SobolFill::least_rows) break;
    ++fill.shift;
  }
  const u64 width = points.dimensions << fill.shift, itemsize = about(kind.dtype).itemsize;
  const u64 most_rows = kind.is_normal ? 256 : 64;  // memory likes few, and arithmetic many
  while (fill.rows < most_rows && points.count * points.dimensions >> 19 > fill.rows) {
    fill.rows *= 2;
  }
  fill.turn = u32((points.first * points.dimensions - points.out / itemsize) % (128 / itemsize));
  fill.first_row = (points.first >> fill.shift) / SobolFill::least_rows * SobolFill::least_rows;
  const u64 rows = ((points.first + points.count - 1) >> fill.shift) + 1 - fill.first_row;
  launch(gpu::fill_sobol(kind), ceiling(width, usual_threads) * ceiling(rows, fill.rows),
         usual_threads, &fill);
}

std::vector<std::vector<Kernel>> kernels::draw_samples() {
  std::vector<Kernel> picks, others = {apply_order(false, true), apply_order(true, false)};
  for (int engine = 0; engine < engine_count; ++engine) {
    const Storage items = engine ? Storage::float64 : Storage::bfloat16;
    for (Kernel kernel : {pick_lines(engine, items, !engine, 0),
                          pick_lines(engine, items, !engine, engine ? 1 : Picking::group)}) {
      picks.push_back(kernel.keyed(!engine));
    }
    for (bool is_dense : {true, false}) {
      const Storage in = engine ? Storage::float32 : Storage::bfloat16;
      others.push_back(
          map_kernel(engine, in, engine ? Storage::float16 : in, is_dense, !engine).keyed(engine));
    }
  }
  for (Storage dtype : {Storage::float32, Storage::float64}) {
    others.push_back(fill_sobol({dtype, true, true}));
  }
  return {picks, others};
}

}  // namespace native::gpu
