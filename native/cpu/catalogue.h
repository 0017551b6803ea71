// The samplers, and their code for the instruction set in use.
#pragma once

#include <string_view>
#include <vector>

#include "draw_loops.h"
#include "isa.h"
#include "values.h"

namespace native::cpu {

struct Isa {
  const char* name;
  const SamplerLoops& samplers;
  const RowLoops& rows;
  const InterleaveLoops& interleave;
  const DrawLoops& draws;
  const ValueFunctions& values;
  const WideLoops* wide;  // null for portable code
};

const Isa& isa();

// The best set that is allowed: 0 portable, 1 AVX2, 2 AVX-512.
void use_simd(int level);

// A sampler is known by its entry in the portable catalogue.
const std::vector<const Sampler*>& every_sampler();
const Sampler& sampler_named(std::string_view name);

// Its entry for the set in use.
const Sampler& in_use(const Sampler& sampler);

}  // namespace native::cpu
