// The instances that `make kernels` compiles.
#include "cpu/catalogue.h"
#include "draws.h"
#include "kernels/tile_arguments.h"
#include "picks.h"

namespace native::gpu::kernels {
namespace {

using hashrand::Tiles;
using Group = std::vector<Kernel>;
constexpr int philox = 0;

std::vector<Storage> result_types(const Sampler& sampler) {
  for (int i = 0; i < dtype_count; ++i) {
    const bool is_named = std::strstr(sampler.name, text("<", dtypes[i].cpp, ">").c_str());
    if (is_named) return {Storage(i)};
  }
  if (&sampler == &cpu::sampler_named("Bits32")) return {Storage::uint32};
  return {Storage::uint64, Storage::uint32, Storage::uint16, Storage::uint8, Storage::boolean};
}

// These have every kind of input and result between them.
bool is_core(const Sampler& sampler) {
  for (const char* part : {"continuous.h", "integers.h"}) {
    if (std::strstr(sampler.header, part)) return true;
  }
  return &sampler == &cpu::sampler_named("Bernoulli") || &sampler == &cpu::sampler_named("Poisson");
}

void add_dense(Group& group, int engine, const Sampler& sampler, Storage dtype, bool with_carries) {
  if (sampler.form == Sampler::per_position) {
    group.push_back(fill_positions(engine, sampler, dtype));
  }
  if (sampler.form != Sampler::per_block) return;
  for (u32 carry = 0; carry < (with_carries ? group_size(sampler, dtype) : 1); ++carry) {
    group.push_back(fill_blocks(engine, sampler, dtype, carry));
  }
}

// Samplers take the four variants in turn.
void add_strided(Group& group, int engine, const Sampler& sampler, Storage dtype, int turn) {
  const int indices = engine == philox ? int(Storage::int64) : -1, slots = engine == philox ? 2 : 1;
  const bool is_wide = int(group_size(sampler, dtype)) < sampler.values_per_block;
  const int mode = is_wide ? Tiles::steady + turn % 2 : turn;
  const Layout layout = {-2, {}, 4, false, false};
  group.push_back(fill_tiles(engine, sampler, dtype, indices, slots, mode, indices < 0, turn == 1));
  if (engine == philox && !is_wide && sampler.values_per_block > 1) {
    const int lead = sampler.values_per_block == 4 ? turn : 0;
    group.push_back(fill_picked(engine, sampler, dtype, Storage::int64, lead));
  }
  if (!std::strncmp(sampler.name, "Normal<", 7)) {
    group.push_back(fill_runs(engine, sampler, dtype, layout).standard());
  }
  if (turn % 2) {
    group.push_back(fill_by_relay("fill_rings", engine, sampler, dtype, slots, turn > 1, turn < 2));
    group.push_back(fill_seams(engine, sampler, dtype, layout));
    group.push_back(fill_strips(engine, sampler, dtype, turn - 2, turn == 3, layout));
  } else {
    const char* const relayed = turn ? "fill_bands" : "fill_boxes";
    group.push_back(fill_by_relay(relayed, engine, sampler, dtype, slots, slots > 1, turn > 0));
    group.push_back(turn ? fill_windows(engine, sampler, dtype, slots, layout)
                         : fill_runs(engine, sampler, dtype, layout));
  }
}

Group fills(const Sampler& sampler, size_t number, bool in_full) {
  const std::vector<Storage> types = result_types(sampler);
  Group group = {find_fault(sampler, {})};
  for (int engine = 0; engine < (in_full ? engine_count : 1); ++engine) {
    for (bool is_prepared : {true, false}) {
      group.push_back(fill_walk(engine, sampler, types[0], is_prepared, {}));
    }
    add_dense(group, engine, sampler, types[0], in_full && engine == philox);
    if (in_full && sampler.form == Sampler::per_block) {
      add_strided(group, engine, sampler, types[0], int(number + engine) % 4);
    }
  }
  group.push_back(fill_walk(philox, sampler, types[0], false, {}).keyed());
  if (!in_full) return group;
  for (int engine = 0; engine < engine_count && sampler.form == Sampler::per_block; ++engine) {
    group.push_back(fill_each(engine, sampler, types[0], engine != philox));
  }
  constexpr int array = int(Storage::int32), constant = -int(Storage::uint64);
  const Layout layout = {2, {max_parameters, {array, constant, constant, constant, constant}}, 4};
  group.push_back(find_fault(sampler, layout));
  group.push_back(fill_walk(philox, sampler, types[0], false, layout));
  for (size_t i = 1; i < types.size(); ++i) add_dense(group, philox, sampler, types[i], true);
  return group;
}

Group row_fills(const Sampler& sampler, bool in_full) {
  std::vector<Storage> types = result_types(sampler);
  types.resize(std::min<size_t>(types.size(), in_full ? 4 : 1));
  constexpr int array = int(Storage::int32), constant = -int(Storage::uint64);
  const Storages storages = {max_parameters, {array, array, constant, constant, constant}};
  Group group = {find_fault(sampler, {}), find_long_row_fault(sampler, storages)};
  for (int engine = 0; engine < engine_count; ++engine) {
    for (Storage dtype : types) group.push_back(fill_rows(engine, sampler, dtype));
    if (sampler.tiling.kernel) {
      group.push_back(fill_tiled_rows(engine, sampler, types[0], storages));
    }
    if (sampler.tiling.longest < ~0u) {
      group.push_back(fill_long_rows(engine, sampler, types[0], storages));
    }
  }
  for (size_t i = 2, count = group.size(); i < count; i += 2) group.push_back(group[i].keyed());
  return group;
}

Group all_of(const LongSort& sort) {
  return {sort.deal_first, sort.deal_again, sort.sort_leaves, sort.sort_after_overflow};
}

}  // namespace

std::vector<Group> samples(bool in_full) {
  std::vector<Group> groups;
  for (const Sampler* sampler : cpu::every_sampler()) {
    groups.push_back(sampler->form == Sampler::per_row
                         ? row_fills(*sampler, in_full)
                         : fills(*sampler, groups.size(), in_full || is_core(*sampler)));
  }
  for (Storage dtype : {Storage::float64, Storage::float32}) {
    const auto [start, find_loadings, reduce_residual, judge] = factor_by_panels(dtype);
    groups.push_back({factor_matrix(dtype), start, find_loadings, reduce_residual, judge});
  }
  groups.push_back({sort_short(philox, 1, true), sort_short(philox, 2, true),
                    sort_short(philox, 8, true), sort_short(philox, 4, false)});
  groups.push_back(all_of(sort_long(philox, 8, 8, false)));
  for (int engine = 0; engine < engine_count; ++engine) {
    groups.push_back({sort_short(engine, 4, true), sort_short(engine, 4, true).keyed()});
    groups.push_back({make_states(engine, 0), make_states(engine, 2).keyed(),
                      make_states(philox, -1).keyed(), advance_states()});
    groups.push_back(all_of(sort_long(engine, 4, engine == philox ? 4 : 8, true)));
  }
  for (int unit : {1, 2, 4, 8, 16}) {
    groups.push_back({move(unit, 4), move(unit, 8), cut_cycles(unit), follow_chains(unit)});
  }
  for (const Group& group : pick_samples()) groups.push_back(group);
  for (const Group& group : draw_samples()) groups.push_back(group);
  return groups;
}

}  // namespace native::gpu::kernels
