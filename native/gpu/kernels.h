// Names the instances of the kernel templates in cuda/kernels. A name is made only of the
// catalogue's strings, fixed tables and numbers, never of a caller's text.
#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "core/plan.h"

namespace native::gpu {

// It is compared and hashed by its bytes, and spelled out only to be compiled.
struct Kernel {
  const char *name, *file;
  const Sampler* sampler;
  std::array<const char*, 5> types = {};
  std::array<signed char, 13> numbers = {};  // they follow the types
  unsigned char number_count = 0;
  bool is_keyed = false;     // its engine, the first type, reads an array of generators
  bool is_standard = false;  // its sampler, the second, is

  Kernel keyed(bool is = true) const {
    Kernel kernel = *this;
    return kernel.is_keyed = is, kernel;
  }
  Kernel standard(bool is = true) const {
    Kernel kernel = *this;
    return kernel.is_standard = is, kernel;
  }
  Kernel with(std::initializer_list<int> more_numbers) const {
    Kernel kernel = *this;
    for (int number : more_numbers) {
      kernel.numbers[kernel.number_count++] = static_cast<signed char>(number);
    }
    return kernel;
  }
  Kernel from(const Origin& origin) const { return keyed(origin.states); }

  std::string spelling() const;
  std::vector<std::string> headers() const;

  bool operator==(const Kernel& other) const { return !std::memcmp(this, &other, sizeof other); }
  struct Hash {
    size_t operator()(const Kernel& kernel) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(&kernel), sizeof kernel});
    }
  };
};
static_assert(std::has_unique_object_representations_v<Kernel>);

namespace kernels {

// Each parameter's Storage, negated for a constant.
struct Storages {
  int count = 0;
  int of[max_parameters] = {};
};

// What a kernel knows of its walk: a `Layout` of cuda/kernels/layout.cuh. By default, nothing.
struct Layout {
  int axes = 0;
  Storages storages = {};
  int index_bytes = 8;
  bool is_checked = false, may_gather = true;
};

// The values in one vector of fill_blocks.
inline u32 group_size(const Sampler& sampler, Storage dtype) {
  return about(dtype).itemsize == 8 ? 2 : sampler.values_per_block;
}

Kernel fill_blocks(int engine, const Sampler&, Storage dtype, int carry);
Kernel fill_tiles(int engine, const Sampler&, Storage dtype, int indices, int slots, int mode,
                  bool is_near, bool is_run);
// The name is fill_bands, fill_rings or fill_boxes.
Kernel fill_by_relay(const char* name, int engine, const Sampler&, Storage dtype, int slots,
                     bool swaps, bool straddles);
Kernel fill_seams(int engine, const Sampler&, Storage dtype, const Layout&);
Kernel fill_strips(int engine, const Sampler&, Storage dtype, int spare, bool has_leads,
                   const Layout&);
Kernel fill_windows(int engine, const Sampler&, Storage dtype, int slots, const Layout&);
Kernel fill_runs(int engine, const Sampler&, Storage dtype, const Layout&);
Kernel fill_picked(int engine, const Sampler&, Storage dtype, Storage indices, int lead);
Kernel fill_each(int engine, const Sampler&, Storage dtype, bool is_short);
Kernel fill_positions(int engine, const Sampler&, Storage dtype);
Kernel fill_walk(int engine, const Sampler&, Storage dtype, bool is_prepared, const Layout&);
Kernel fill_rows(int engine, const Sampler&, Storage dtype);
Kernel fill_tiled_rows(int engine, const Sampler&, Storage dtype, const Storages&);
Kernel fill_long_rows(int engine, const Sampler&, Storage dtype, const Storages&);
Kernel find_long_row_fault(const Sampler&, const Storages&);
Kernel find_fault(const Sampler&, const Layout&);
Kernel factor_matrix(Storage dtype);
struct PanelFactor { Kernel start, find_loadings, reduce_residual, judge; };
PanelFactor factor_by_panels(Storage dtype);

Kernel make_states(int engine, int index_count);
Kernel advance_states();

Kernel sort_short(int engine, int itemsize, bool adjacent);
struct LongSort { Kernel deal_first, deal_again, sort_leaves, sort_after_overflow; };
LongSort sort_long(int engine, int item_size, int out_size, bool adjacent);
Kernel move(int unit, int index_size);
Kernel cut_cycles(int unit);
Kernel follow_chains(int unit);

// For a check that they compile: groups that share their headers. Every sampler has each of its
// templates; only the core's, or `in_full` all, have every variant.
std::vector<std::vector<Kernel>> samples(bool in_full);

}  // namespace kernels
}  // namespace native::gpu
