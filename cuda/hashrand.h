// hashrand inside your own kernel, or in host C++17. docs/kernels.md is the manual.
//
//   __global__ void walk(hashrand::Reservation paths, float* ends) {
//     hashrand::u64 path = blockIdx.x * hashrand::u64(blockDim.x) + threadIdx.x;
//     if (path >= paths.size()) return;
//     hashrand::PhiloxRng rng(paths, path);
//     ends[path] = rng.normal<float>() + rng.normal<float>();
//   }
#pragma once

// PyCUDA's SourceModule wraps its source in extern "C", where templates cannot stand.
extern "C++" {
#include "hashrand/generators/counter_based.h"
#include "hashrand/generators/xorshift.h"
#include "hashrand/samplers.h"
}
