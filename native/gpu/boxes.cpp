// Fits the boxes of fill_boxes to a layout.
#include "boxes.h"

namespace native::gpu {

using hashrand::Boxes;
using hashrand::sector_bytes;
using hashrand::SmallDivisor;

constexpr u64 most_abreast = 4;

BoxCut::BoxCut(const StridedFill& fill) : fill_(fill), chain_(Axes::chain_of(fill.walk)) {
  if (!chain_.length) return;
  likely_stores_ = Stores::across(fill, chain_.axes[0]);
  search(1);
  // Small tiles take long to hand over. Few layouts have no others, so only those search again.
  for (u64 abreast = 2; abreast <= most_abreast && repays_more_search(); ++abreast) {
    if (std::min(cost, fill.to_beat) > slow_cost) search(abreast);
  }
  if (cost >= fill.to_beat) return;
  describe_axes();
  choose_lanes();
  laps_.weigh(fill, course_), cost = laps_.cost;
}

// The way may be any axis that memory runs on along, and a line as many axes as there is room for.
void BoxCut::search(u64 abreast) {
  const hashrand::Walk& walk = fill_.walk;
  const u64 room = hashrand::Crew::most_hashers * most_slots(fill_) * fill_.per_block;
  u32 faster = 0;
  u64 section = 1;
  for (int way = int(walk.axes); way-- && section <= room; section *= walk.shape[way]) {
    if (u64(walk.out.strides[way]) != section * fill_.itemsize) return;
    u32 of_box = faster |= 1u << way;
    bool is_whole = false;
    consider_abreast(way, of_box, is_whole, abreast);
    for (int link = 0; link < chain_.length; ++link) {
      const int axis = chain_.axes[link];
      const u32 bit = 1u << axis;
      if (!(of_box & bit) && abreast == 1) consider_parts(way, of_box | bit, is_whole, axis);
      if (is_whole || !(of_box & bit)) consider_abreast(way, of_box |= bit, is_whole, abreast);
      is_whole |= axis == way;
      if (is_whole && section * walk.shape[way] > room) break;
    }
  }
}

// A box has so many planes of the longest axis that it would otherwise lack.
void BoxCut::consider_abreast(int way, u32 of_box, bool is_whole, u64 abreast) {
  if (abreast == 1) return consider(way, of_box, is_whole, {});
  const u64* const shape = fill_.walk.shape;
  const Axes others = Axes::in(fill_.walk, ~of_box);
  const auto is_shorter = [&](int one, int other) { return shape[one] < shape[other]; };
  const auto longest = std::max_element(others.begin(), others.end(), is_shorter);
  if (longest == others.end() || shape[*longest] <= abreast) return;
  consider(way, of_box | 1u << *longest, is_whole, {*longest, abreast});
}

bool BoxCut::repays_more_search() const { return fill_.walk.count >= 32 * tuning.least_tiled; }

// A short line wastes much of its first and last blocks.
void BoxCut::consider_parts(int way, u32 of_box, bool is_whole, int axis) {
  const u64 line = fill_.walk.position_strides[axis], length = fill_.walk.shape[axis];
  if (line > 40 * fill_.per_block || !repays_more_search() || !fill_.most_lead(0, line)) return;
  const u64 least = std::max<u64>(ceiling(8 * fill_.per_block, line), 2);
  for (u64 extent = least, left = 8; extent < std::min(2 * least + 12, length) && left; ++extent) {
    const bool overlaps_little = 20 * round_up(length, extent) <= 21 * length;
    if (overlaps_little) consider(way, of_box, is_whole, {axis, extent}), --left;
  }
}

u64 BoxCut::extent(const Roles& roles, int axis) const {
  return axis == roles.part.axis ? roles.part.extent : fill_.walk.shape[axis];
}

void BoxCut::consider(int way, u32 of_box, bool is_whole, Part part) {
  const u64 section = fill_.walk.out.strides[way] / fill_.itemsize;
  Roles roles = {way, is_whole, part, of_box, of_box & ((1u << way) - 1), section};
  for (int axis = 0; axis < way; ++axis) {
    if (roles.of_runs >> axis & 1) roles.runs *= extent(roles, axis);
  }
  for (int link = 0; link < chain_.length && of_box >> chain_.axes[link] & 1; ++link) {
    const int axis = chain_.axes[link];
    roles.of_line |= 1u << axis;
    if (axis != way) roles.line *= extent(roles, axis);
    if (axis == part.axis || (axis == way && !is_whole)) break;
  }
  if (!roles.of_line) return;
  const u32 of_whole_axes = roles.of_line & ~(part.extent ? 1u << part.axis : 0);
  roles.lead = fill_.most_lead(of_whole_axes);
  Roles restless = roles;
  if (!is_whole) restless.lead = fill_.most_lead(of_whole_axes & ~(1u << way));
  const bool may_chain = planes_in_a_row(roles) > 1 && !are_ways_aligned(roles);
  for_each_team(fill_, [&](Team team) {
    if (roles.runs > team.most_runs()) return;
    if (consider(roles, team, alike)) consider(restless, team, unlike);
    if (may_chain) consider(restless, team, chained);
  });
}

// How many planes follow each other in memory, if a band can start early along its lines.
u64 BoxCut::planes_in_a_row(const Roles& roles) const {
  if (!roles.does_line_go_on() || roles.is_whole || !fill_.is_dense()) return 1;
  u64 planes = 1;
  for (int a = roles.way; a-- && !(roles.of_box >> a & 1);) planes *= fill_.walk.shape[a];
  return planes;
}

// With sectors, at both ends.
bool BoxCut::are_ways_aligned(const Roles& roles) const {
  const hashrand::Walk& walk = fill_.walk;
  u64 starts = fill_.pointers.out | walk.shape[roles.way] * roles.section * fill_.itemsize;
  for (int axis = 0; axis < roles.way; ++axis) starts |= walk.out.strides[axis];
  return starts % sector_bytes == 0;
}

// Returns whether it had to shorten the step for boxes to lie alike.
bool BoxCut::consider(const Roles& roles, Team team, Gait gait) {
  const hashrand::Walk& walk = fill_.walk;
  const u64 per_block = fill_.per_block, room = team.hashes();
  const u64 to_align = factor_to_align(walk.position_strides[roles.way], per_block);
  const u64 slack = gait == chained ? to_align - 1 : 0, way = walk.shape[roles.way] + slack;
  const u64 lines = roles.section * roles.runs / roles.line;  // for one step along the way
  const auto blocks_for = [&](u64 step) {
    return ceiling(roles.lead + roles.line * (roles.does_line_go_on() ? step : 1), per_block);
  };
  if (lines * blocks_for(1) > room) return false;
  const u64 most = roles.does_line_go_on() ? (room / lines * per_block - roles.lead) / roles.line
                                           : room / (lines * blocks_for(1));
  if (roles.is_whole && most < way) return false;
  const u64 unit = gait != unlike && most < way ? to_align : 1;
  if (most < unit) return true;
  Box box = {};
  box.roles = roles, box.team = team, box.gait = gait, box.slack = slack;
  box.step = round_up(ceiling(way, ceiling(way, most / unit * unit)), unit);
  box.blocks = blocks_for(box.step);
  box.hashes = box.blocks * lines * (roles.does_line_go_on() ? 1 : box.step);
  weigh(box);
  return unit > 1 && most < 16 * unit;
}

void BoxCut::weigh(const Box& box) {
  const Team team = box.team;
  if (box.hashes <= team.hashes() - team.hashers) return;
  if (box.step < box.slack + ceiling(2 * fill_.per_sector, box.roles.section)) return;
  const u64 bytes = cells_of(box).bytes;
  if (bytes > team.room(*fill_.queue.context)) return;
  Course own = course(box);
  if (!own.may_beat(fill_, cost)) return;
  own.splits = splits_of(box.roles);
  const Laps laps = Laps::of(fill_, own, bytes);
  if (laps.cost < cost) cost = laps.cost, box_ = box, course_ = own, laps_ = laps;
}

Course BoxCut::course(const Box& box) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box.roles;
  const u64 way = walk.shape[roles.way];
  u64 planes = 1;
  for (int axis = 0; axis < roles.way; ++axis) {
    planes *= ceiling(walk.shape[axis], roles.of_box >> axis & 1 ? extent(roles, axis) : 1);
  }
  const u64 longest = box.gait == unlike ? box.step : ~u64(0);
  Course own = {box.team, box.hashes, roles.runs, planes, way, box.step, box.step, longest};
  own.kinds = roles.lead ? fill_.per_block : 1;
  if (box.gait == chained) {
    own.unit = way, own.slack = box.slack, own.chain = planes_in_a_row(roles), own.kinds = 1;
  }
  const double runs = double(roles.runs);
  own.hash_time = 0.738 * box.team.time_to_hash(box.hashes), own.stores = likely_stores_;
  own.other_time = fill_.is_bound_by_memory() ? 16 * runs + box.team.hashers / 3.0 : 0.4 * runs;
  if (box.gait == chained) own.other_time += 70;
  own.set_up_time = 0.42 * double(box.team.hashes());
  return own;
}

// The planes go through the axes that a box lacks, and last through the parts of one.
Axes BoxCut::axes_of_planes(const Roles& roles) const {
  Axes axes = Axes::in(fill_.walk, ~roles.of_box);
  if (roles.part.extent) axes.add(roles.part.axis);
  return axes;
}

Splits BoxCut::splits_of(const Roles& roles) const {
  const hashrand::Walk& walk = fill_.walk;
  Splits splits;
  splits.at_ends = roles.runs;
  if (are_ways_aligned(roles)) splits.sound_unit = factor_to_align(roles.section, fill_.per_sector);
  splits.way_bytes = double(walk.out.strides[roles.way]);

  // Where a way ends, memory goes on along each slower axis less often.
  double share = 1, earlier_planes = 0;
  for (int axis = roles.way; axis--; share /= double(walk.shape[axis])) {
    if (!(roles.of_box >> axis & 1)) {
      earlier_planes = (earlier_planes + 1) * double(walk.shape[axis]) - 1;
      continue;
    }
    const double inside = share * (1 - 1 / double(extent(roles, axis)));
    if (!earlier_planes) splits.adjacent += inside;
    splits.distant += inside * std::min(earlier_planes / 2000, 1.0);
    if (axis == roles.part.axis) splits.distant += (share - inside) / 2, share = 0;
  }

  splits.way_stride = walk.position_strides[roles.way];
  u64 planes = 1, reached = 0;
  for (const int axis : axes_of_planes(roles)) {
    const u64 step = axis == roles.part.axis ? roles.part.extent : 1;
    const u64 stride = walk.position_strides[axis] * step, length = ceiling(walk.shape[axis], step);
    if (planes == 1) splits.plane_stride = reached = stride;
    if ((stride - reached) & (fill_.per_block - 1)) splits.note_break(planes);
    planes *= length, reached = stride * length;
  }
  return splits;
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
    bytes = cells.strides[a] * extent(box.roles, a);
  }
  cells.spare = bytes;
  cells.buffer_bytes = round_up(bytes + box.team.hashers * fill_.itemsize + 2 * sector_bytes, 128);
  cells.bytes = 2 * cells.buffer_bytes + (box.gait == chained ? box.roles.runs * sector_bytes : 0);
  return cells;
}

void BoxCut::describe_axes() {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box_.roles;
  const Cells cells = cells_of(box_);
  u64 extents[hashrand::max_axes], elements[hashrand::max_axes], count = 1;
  for (int a = int(walk.axes); a--; count *= walk.shape[a]) {
    extents[a] = a == roles.way ? box_.step : extent(roles, a), elements[a] = count;
  }
  const Axes columns = chain_.first(__builtin_popcount(roles.of_line));
  const Axes lines = Axes::in(walk, roles.of_box & ~roles.of_line);
  const Axes runs = Axes::in(walk, roles.of_runs);
  boxes_.column_cells = columns.offsets<u32>(extents, cells.strides);
  boxes_.column_elements = columns.offsets<u64>(extents, elements);
  boxes_.line_cells = lines.offsets<u32>(extents, cells.strides);
  boxes_.line_elements = lines.offsets<u64>(extents, elements);
  boxes_.line_positions = lines.offsets<u64>(extents, walk.position_strides);
  boxes_.run_cells = runs.offsets<u32>(extents, cells.strides);
  boxes_.run_elements = runs.offsets<u64>(extents, elements);
  boxes_.spare = u32(cells.spare), boxes_.buffer_bytes = u32(cells.buffer_bytes);

  boxes_.first_overlapping = u32(course_.planes);
  if (const auto [axis, part] = roles.part; part) {
    const u64 length = walk.shape[axis], parts = ceiling(length, part);
    boxes_.first_overlapping -= u32(course_.planes / parts);
    boxes_.overlap = (parts * part - length) * elements[axis];
    elements[axis] *= part;
  }
  boxes_.plane_elements = axes_of_planes(roles).offsets<u64>(walk.shape, elements);
}

// Lanes may step along a fast axis of memory, and so through the banks. If those are short, a warp
// may do better with a few blocks from each of several lines.
void BoxCut::choose_lanes() {
  const hashrand::Walk& walk = fill_.walk;
  const u64 per_block = fill_.per_block, blocks = box_.blocks, hashes = box_.hashes;
  boxes_.blocks = SmallDivisor::of(blocks);
  const auto cell_of = [&](u32 hash, u32 value) {
    const u32 number = boxes_.spread(hash), line = boxes_.blocks.quotient(number);
    const u64 lead = (fill_.origin.position + boxes_.line_positions.of(line)) & (per_block - 1);
    const u64 column = (number - line * blocks) * per_block + value - lead;
    return boxes_.line_cells.of(line) + boxes_.column_cells.of(u32(column));
  };
  u64 best = 1;
  Stores& stores = course_.stores = {};  // the search has only guessed them
  const auto consider = [&](u64 apart) {
    if (!apart || 2 * apart > hashes || stores.is_good()) return;
    spread_lanes(apart);
    const Stores own = Stores::tried(fill_, hashes, cell_of, stores);
    if (own < stores) stores = own, best = apart;
  };
  consider(1);
  for (const int axis : Axes::in(walk, box_.roles.of_box).first(2)) {
    if (!(box_.roles.of_line >> axis & 1)) continue;
    const u64 stride = walk.position_strides[axis];
    consider(stride / per_block);
    if (stride % per_block) consider(stride / per_block + 1), consider(stride);
  }
  consider(blocks);
  for (const u64 lanes : {4, 8, 2, 16}) {
    if (!repays_more_search()) break;
    if (hashes / lanes > blocks) consider(hashes / lanes / blocks * blocks);
    for (u64 less = 0; less < 4; ++less) consider(hashes / lanes - less);
  }
  spread_lanes(best);
}

void BoxCut::spread_lanes(u64 apart) {
  boxes_.spread_apart = u32(apart), boxes_.spread_lanes = SmallDivisor::of(box_.hashes / apart);
}

RelayLaunch BoxCut::described() const {
  const Roles& roles = box_.roles;
  const Course& own = course_;
  Boxes boxes = boxes_;
  boxes.pieces = laps_.in_elements(own, roles.section);
  boxes.chain = u32(own.chain), boxes.slack = u32(own.slack), boxes.section = u32(roles.section);
  boxes.positions = u32(fill_.walk.position_strides[roles.way]);
  boxes.block_step = u32(own.step * fill_.walk.position_strides[roles.way] / fill_.per_block);
  boxes.run_length = u32(own.step * roles.section);
  boxes.run_count = u32(roles.runs);
  boxes.line_length = u32(roles.line * (roles.does_line_go_on() ? own.step : 1));
  RelayLaunch launch = laps_.launch("fill_boxes", own, cells_of(box_).bytes, boxes);
  const u64 period = boxes.pieces.way * own.chain;
  launch.seams = laps_.seams(fill_, period, own.chain > 1 ? period : boxes.pieces.length);
  return launch;
}

}  // namespace native::gpu
