// The payoff of a European call on each path of a geometric Brownian motion.
#include <hashrand.h>

__global__ void payoffs(hashrand::Reservation paths, int steps, double spot, double strike,
                        double drift, double spread, double* out) {
  const hashrand::u64 path = blockIdx.x * hashrand::u64(blockDim.x) + threadIdx.x;
  if (path >= paths.size()) return;
  hashrand::PhiloxRng rng(paths, path);
  double growth = 0;
  for (int step = 0; step < steps; ++step) growth += drift + spread * rng.normal<float>();
  out[path] = fmax(spot * exp(growth) - strike, 0.0);
}
