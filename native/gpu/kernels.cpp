#include "kernels.h"

#include <set>

#include "core/tuning.h"

namespace native::gpu {

std::string Kernel::spelling() const {
  std::string arguments;
  const auto add = [&](auto argument) {
    arguments += text(arguments.empty() ? "" : ", ", argument);
  };
  for (size_t i = 0; i < types.size() && types[i]; ++i) {
    if (i == 0 && is_keyed) add(text("Keyed<", types[i], ">"));
    else if (i == 1 && is_standard) add(text("Standard<", types[i], ">"));
    else add(types[i]);
  }
  for (int i = 0; i < number_count; ++i) add(int(numbers[i]));
  return text("hashrand::", name, "<", arguments, ">");
}

std::vector<std::string> Kernel::headers() const {
  std::vector<std::string> paths = {"hashrand/engines.h"};
  if (sampler) paths.push_back(text("hashrand/samplers", std::strrchr(sampler->header, '/')));
  paths.push_back(text("kernels/", file, ".cuh"));
  return paths;
}

namespace kernels {
namespace {

Kernel filling(const char* name, const char* file, int engine, const Sampler& sampler,
               Storage dtype) {
  return {name, file, &sampler, {engines[engine].cpp, sampler.name, about(dtype).cpp}};
}

Kernel with(Kernel kernel, const Storages& storages) {
  for (int p = 0; p < storages.count; ++p) kernel = kernel.with({storages.of[p]});
  return kernel;
}

Kernel with(const Kernel& kernel, const Layout& layout) {
  return with(kernel.with({layout.axes, layout.index_bytes, layout.is_checked, layout.may_gather}),
              layout.storages);
}

const char* unit_type(int size) {
  constexpr const char* types[] = {"u8", "u16", "u32", "u64", "uint4"};
  return types[__builtin_ctz(size)];
}

const char* truth(bool holds) { return holds ? "true" : "false"; }

const char* sort_engine(int engine) {
  const hashrand::Block mask = tuning.sort_mask();
  if (!~(mask.word[0] & mask.word[1] & mask.word[2] & mask.word[3])) return engines[engine].cpp;
  static std::set<std::string> masked;
  std::string type = text("Masked<", engines[engine].cpp);
  for (u32 word : mask.word) type += text(", ", word, "u");
  return masked.insert(type + ">").first->c_str();
}

}  // namespace

Kernel fill_blocks(int engine, const Sampler& sampler, Storage dtype, int carry) {
  return filling("fill_blocks", "fill_blocks", engine, sampler, dtype).with({carry});
}

Kernel fill_tiles(int engine, const Sampler& sampler, Storage dtype, int indices, int slots,
                  int mode, bool is_near, bool is_run) {
  return filling("fill_tiles", "fill_tiles", engine, sampler, dtype)
      .with({indices, slots, mode, is_near, is_run});
}

Kernel fill_by_relay(const char* name, int engine, const Sampler& sampler, Storage dtype, int slots,
                     bool swaps, bool straddles) {
  return filling(name, name, engine, sampler, dtype).with({slots, swaps, straddles});
}

Kernel fill_seams(int engine, const Sampler& sampler, Storage dtype, const Layout& layout) {
  return with(filling("fill_seams", "fill_seams", engine, sampler, dtype), layout);
}

Kernel fill_strips(int engine, const Sampler& sampler, Storage dtype, int spare, bool has_leads,
                   const Layout& layout) {
  const Kernel kernel = filling("fill_strips", "fill_strips", engine, sampler, dtype);
  return with(kernel.with({spare, has_leads}), layout);
}

Kernel fill_windows(int engine, const Sampler& sampler, Storage dtype, int slots,
                    const Layout& layout) {
  const Kernel kernel = filling("fill_windows", "fill_windows", engine, sampler, dtype);
  return with(kernel.with({slots}), layout);
}

Kernel fill_runs(int engine, const Sampler& sampler, Storage dtype, const Layout& layout) {
  return with(filling("fill_runs", "fill_runs", engine, sampler, dtype), layout);
}

Kernel fill_picked(int engine, const Sampler& sampler, Storage dtype, Storage indices, int lead) {
  return filling("fill_picked", "fill_picked", engine, sampler, dtype)
      .with({int(indices), lead});
}

Kernel fill_each(int engine, const Sampler& sampler, Storage dtype, bool is_short) {
  const char* const name = is_short ? "fill_short_each" : "fill_long_each";
  return filling(name, "fill_each", engine, sampler, dtype);
}

Kernel fill_positions(int engine, const Sampler& sampler, Storage dtype) {
  return filling("fill_positions", "fill_positions", engine, sampler, dtype);
}

Kernel fill_walk(int engine, const Sampler& sampler, Storage dtype, bool is_prepared,
                 const Layout& layout) {
  const char* const name = is_prepared ? "fill_walk" : "fill_broadcast";
  return with(filling(name, "fill_walk", engine, sampler, dtype), layout);
}

Kernel fill_rows(int engine, const Sampler& sampler, Storage dtype) {
  return filling("fill_rows", "fill_rows", engine, sampler, dtype);
}

Kernel fill_tiled_rows(int engine, const Sampler& sampler, Storage dtype,
                       const Storages& storages) {
  const char* const name = sampler.tiling.kernel;
  return with({name, name, &sampler, {engines[engine].cpp, about(dtype).cpp}}, storages);
}

Kernel fill_long_rows(int engine, const Sampler& sampler, Storage dtype, const Storages& storages) {
  return with(filling("fill_long_rows", "fill_long_rows", engine, sampler, dtype), storages);
}

Kernel find_long_row_fault(const Sampler& sampler, const Storages& storages) {
  return with({"find_long_row_fault", "survey_rows", &sampler, {sampler.name}}, storages);
}

Kernel find_fault(const Sampler& sampler, const Layout& layout) {
  if (sampler.form == Sampler::per_row) {
    return {"find_row_fault", "fill_rows", &sampler, {sampler.name}};
  }
  return with({"find_fault", "find_fault", &sampler, {sampler.name}}, layout);
}

Kernel factor_matrix(Storage dtype) {
  return {"factor_matrix", "factor", nullptr, {about(dtype).cpp}};
}

PanelFactor factor_by_panels(Storage dtype) {
  const auto instance = [&](const char* name) {
    return Kernel{name, "factor", nullptr, {about(dtype).cpp}};
  };
  return {instance("start_factor"), instance("find_loadings"), instance("reduce_residual"),
          instance("judge_factor")};
}

Kernel make_states(int engine, int index_count) {
  return Kernel{"make_states", "states", nullptr, {engines[engine].cpp}}.with({index_count});
}

Kernel advance_states() { return {"advance_states", "states", nullptr}; }

Kernel sort_short(int engine, int itemsize, bool adjacent) {
  const char* const name = "sort_short";
  return {name, name, nullptr, {sort_engine(engine), unit_type(itemsize), truth(adjacent)}};
}

LongSort sort_long(int engine, int item_size, int out_size, bool adjacent) {
  const auto instance = [&](const char* name, const char* fourth, const char* fifth) {
    return Kernel{name, "sort_long", nullptr,
                  {sort_engine(engine), unit_type(item_size), unit_type(out_size), fourth, fifth}};
  };
  return {instance("deal", truth(true), truth(adjacent)),
          instance("deal", truth(false), truth(adjacent)),
          instance("sort_leaves", truth(adjacent), nullptr),
          instance("sort_after_overflow", nullptr, nullptr)};
}

Kernel move(int unit, int index_size) {
  return {"move", "move", nullptr, {unit_type(unit), unit_type(index_size)}};
}

Kernel cut_cycles(int unit) { return {"cut_cycles", "move", nullptr, {unit_type(unit)}}; }
Kernel follow_chains(int unit) { return {"follow_chains", "move", nullptr, {unit_type(unit)}}; }

}  // namespace kernels
}  // namespace native::gpu
