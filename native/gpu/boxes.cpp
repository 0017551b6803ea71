// Fits the boxes of fill_boxes to a layout.
#include "boxes.h"

namespace native::gpu {

using hashrand::Boxes;
using hashrand::sector_bytes;
using hashrand::SmallDivisor;

// The way may be any axis that memory runs on along, and a line as many axes as there is room for.
BoxCut::BoxCut(const StridedFill& fill) : fill_(fill), chain_(fill.walk) {
  if (!fill.may_copy_bands()) return;
  const hashrand::Walk& walk = fill.walk;
  const u64 room = hashrand::most_band_threads * (fill.slots() + 1) * fill.per_block;
  u32 faster = 0;
  u64 section = 1;
  for (int way = int(walk.axes); way-- && section <= room; section *= walk.shape[way]) {
    if (u64(walk.out.strides[way]) != section * fill.itemsize) return;
    u32 of_box = faster |= 1u << way;
    consider(way, of_box);
    for (int link = 0; link < chain_.length && chain_.axes[link] != way; ++link) {
      if (const u32 bit = 1u << chain_.axes[link]; !(of_box & bit)) consider(way, of_box |= bit);
    }
  }
}

void BoxCut::consider(int way, u32 of_box) {
  const hashrand::Walk& walk = fill_.walk;
  Roles roles = {way, of_box, of_box & ((1u << way) - 1), walk.out.strides[way] / fill_.itemsize};
  for (int axis = 0; axis < way; ++axis) {
    const bool is_of_runs = roles.of_runs >> axis & 1;
    if (is_of_runs) roles.runs *= walk.shape[axis];
    int& longest = is_of_runs ? roles.of_repeats : roles.of_laps;
    if (longest < 0 || walk.shape[axis] > walk.shape[longest]) longest = axis;
  }
  for (int link = 0; link < chain_.length && of_box >> chain_.axes[link] & 1; ++link) {
    roles.of_line |= 1u << chain_.axes[link];
    if (chain_.axes[link] == way) break;
    roles.line *= walk.shape[chain_.axes[link]];
  }
  if (!roles.of_line) return;
  roles.lead = fill_.most_lead(roles.of_line);
  fill_.for_each_team(256, [&](u32 threads, u32 slots) {
    if (roles.runs * Boxes::run_lanes <= threads) consider(roles, threads, slots);
  });
}

void BoxCut::consider(const Roles& roles, u32 threads, u32 slots) {
  const hashrand::Walk& walk = fill_.walk;
  const u64 per_block = fill_.per_block, way = walk.shape[roles.way], room = threads * slots;
  const u64 lines = roles.section * roles.runs / roles.line;  // for one step along the way
  const bool does_line_go_on = roles.of_line >> roles.way & 1;
  const auto blocks_for = [&](u64 step) {
    return ceiling(roles.lead + roles.line * (does_line_go_on ? step : 1), per_block);
  };
  if (lines * blocks_for(1) > room) return;
  const u64 most = does_line_go_on ? (room / lines * per_block - roles.lead) / roles.line
                                   : room / (lines * blocks_for(1));
  // Every box must lie alike in its blocks.
  const u64 unit = most < way ? factor_to_align(walk.position_strides[roles.way], per_block) : 1;
  if (most < unit) return;
  Box box = {};
  box.roles = roles, box.threads = threads, box.slots = slots;
  box.step = round_up(ceiling(way, ceiling(way, most / unit * unit)), unit);
  box.blocks = blocks_for(box.step);
  box.hashes = box.blocks * lines * (does_line_go_on ? 1 : box.step);
  if (box.hashes <= room - threads || box.step * roles.section < 2 * fill_.per_sector) return;
  const u64 bytes = 2 * cells_of(box).buffer_bytes;
  const Context& context = *fill_.queue.context;
  if (bytes > room_for_cells(context)) return;

  // Where a block's values are neighbours in memory, a warp's stores find only a few banks.
  const double conflicts = walk.position_strides[walk.axes - 1] == 1 ? 0.07 : 0;
  const double hashing =
      (0.87 + conflicts + 0.12 / slots) * time_to_hash(box.hashes, threads, slots);
  const double work = hashing + share_copies(box);
  const Course own = course(box);
  if (fill_.cost_of(double(own.planes * ceiling(way, box.step)) * work) >= cost) return;
  const Laps laps = Laps::of(own, wave_of(context, threads, bytes));
  const double ends = 4 * double(roles.runs) / double(laps.rounds);
  const double price = fill_.cost_of(double(laps.rounds_in_all) * (work + ends));
  if (price < cost && laps.blocks >> 30 == 0) cost = price, box_ = box;
}

Course BoxCut::course(const Box& box) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box.roles;
  const u64 way = walk.shape[roles.way], planes = walk.count / (roles.section * roles.runs * way);
  if (roles.of_laps < 0) return {planes, way, box.step, 0, 1, 1, fill_.most_band_tiles()};
  const u64 period = factor_to_align(walk.position_strides[roles.of_laps], fill_.per_block);
  return {planes, way, box.step, 0, walk.shape[roles.of_laps], period, fill_.most_band_tiles()};
}

// Sorts the runs into kinds, and returns what a box's copies cost, in hashes.
double BoxCut::share_copies(Box& box) const {
  const Roles& roles = box.roles;
  u64 abreast = 1, period = 1;
  if (const int axis = roles.of_repeats; axis >= 0) {
    abreast = fill_.walk.shape[axis];
    period = factor_to_align(fill_.walk.out.strides[axis], sector_bytes);
  }
  const u64 across = roles.runs / abreast, warps = box.threads / 32;
  // Up to eight kinds, or else the fewest that there can be. More only add work at a band's ends.
  box.kinds_abreast = std::min(std::max<u64>(8 / across / period, 1) * period, abreast);
  box.repeats = ceiling(abreast, box.kinds_abreast);
  box.passes = ceiling(across * box.kinds_abreast, warps);
  if (box.passes > 4 || box.repeats > 16) return cannot;
  return 4 * double(across * box.kinds_abreast) + (period > 1 ? 3 : 2) * double(roles.runs);
}

// Each run has a sector in front, and lies in its sectors as it will in memory.
BoxCut::Cells BoxCut::cells_of(const Box& box) const {
  const hashrand::Walk& walk = fill_.walk;
  Cells cells;
  u64 bytes = box.step * box.roles.section * fill_.itemsize + sector_bytes;
  for (int a = int(walk.axes); a--;) {
    cells.strides[a] = walk.out.strides[a];
    if (!(box.roles.of_runs >> a & 1)) continue;
    cells.strides[a] = bytes + (cells.strides[a] - bytes) % sector_bytes;
    bytes = cells.strides[a] * walk.shape[a];
  }
  cells.spare = bytes;
  cells.buffer_bytes = round_up(bytes + box.threads * fill_.itemsize + 2 * sector_bytes, 128);
  return cells;
}

void BoxCut::describe_axes(Boxes& boxes) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box_.roles;
  const Cells cells = cells_of(box_);
  Boxes::Axis all[hashrand::max_axes];
  u64 elements = 1;
  for (int a = int(walk.axes); a--; elements *= walk.shape[a]) {
    const u64 extent = a == roles.way ? box_.step : walk.shape[a];
    all[a] = {divisor(extent), u32(extent), u32(cells.strides[a]), elements};
  }
  boxes.spare = u32(cells.spare), boxes.buffer_bytes = u32(cells.buffer_bytes);
  if (roles.of_laps >= 0) boxes.layer = all[roles.of_laps].index;
  if (roles.of_repeats >= 0) boxes.repeat_cell = boxes.kinds_abreast * all[roles.of_repeats].cell;

  hashrand::u8 count = 0;
  const auto add = [&](int axis) {
    if (all[axis].extent > 1) boxes.axes[count++] = all[axis];
  };
  const auto span_of = [&](hashrand::u8 begin, u32 axes) {
    for (int axis = int(walk.axes); axis--;) {
      if (axes >> axis & 1) add(axis);
    }
    return Boxes::Span{begin, count};
  };
  const auto bit = [](int axis) { return axis < 0 ? 0 : 1u << axis; };
  for (int link = 0; link < __builtin_popcount(roles.of_line); ++link) add(chain_.axes[link]);
  boxes.columns = {0, count};
  boxes.lines = span_of(count, roles.of_box & ~roles.of_line);
  boxes.planes = span_of(count, ~roles.of_box & ~bit(roles.of_laps));
  const hashrand::u8 begin = count;
  if (roles.of_repeats >= 0) add(roles.of_repeats);
  boxes.runs = span_of(begin, roles.of_runs & ~bit(roles.of_repeats));
}

// Lanes step along memory's fastest axis, and so through the banks: from line to line, or in one.
void BoxCut::describe_lanes(Boxes& boxes) const {
  const u64 fastest = fill_.walk.axes - 1, per_block = fill_.per_block;
  u64 apart = box_.blocks * per_block, rows = box_.hashes / box_.blocks;
  if (box_.roles.of_line >> fastest & 1) {
    apart = fill_.walk.position_strides[fastest];
    rows = apart < 2 * per_block ? 0 : box_.hashes / apart * per_block;
  }
  boxes.spread_positions = u32(apart), boxes.spread_hashes = u32(rows * apart / per_block);
  boxes.spread_rows = SmallDivisor::of(std::max<u64>(rows, 1));
}

void BoxCut::launch(const StridedFill& fill) const {
  const hashrand::Walk& walk = fill.walk;
  const Roles& roles = box_.roles;
  const u64 per_block = fill.per_block, way = walk.shape[roles.way];
  const auto blocks_along = [&](int axis, u64 count) {
    return u32(count * walk.position_strides[axis] / per_block);
  };
  Boxes boxes = {};
  boxes.way = way * roles.section, boxes.layers = boxes.runs_abreast = 1;
  boxes.block_step = blocks_along(roles.way, box_.step);
  boxes.block_high = fill.upper_word();
  boxes.run_length = u32(box_.step * roles.section), boxes.run_count = u32(roles.runs);
  boxes.kinds_abreast = u32(box_.kinds_abreast);
  if (roles.of_repeats >= 0) {
    boxes.runs_abreast = u32(walk.shape[roles.of_repeats]);
    boxes.repeat_bytes = box_.kinds_abreast * walk.out.strides[roles.of_repeats];
  }
  boxes.line_length = u32(roles.line * (roles.of_line >> roles.way & 1 ? box_.step : 1));
  boxes.hashes = u32(box_.hashes), boxes.blocks = SmallDivisor::of(box_.blocks);
  describe_axes(boxes);
  describe_lanes(boxes);

  const Kernel kernel = kernels::fill_boxes(fill.origin.engine, *fill.plan.sampler, fill.plan.dtype,
                                            box_.slots, box_.passes, box_.repeats,
                                            layout_of(fill.plan));
  const SharingKernel sharing(fill.queue, kernel, box_.threads, 2 * boxes.buffer_bytes);
  const Laps laps = Laps::of(course(box_), sharing.wave());
  boxes.bands = u32(ceiling(way, laps.length)), boxes.rounds = u32(laps.rounds);
  boxes.apart = u32(laps.apart);
  if (roles.of_laps >= 0) {
    boxes.layers = walk.shape[roles.of_laps];
    boxes.lap_bytes = laps.apart * walk.out.strides[roles.of_laps];
    boxes.lap_blocks = blocks_along(roles.of_laps, laps.apart);
  }
  const auto argument = fill.argument(boxes);
  sharing.launch(laps.blocks, &argument);
}

}  // namespace native::gpu
