# Written by tools/make_keyed.py from the methods in _generator/samplers/. Do not edit.
from __future__ import annotations

from ._framework import framework

# fmt: off
__all__ = [
    "advance",
    "bernoulli",
    "beta",
    "binomial",
    "bits",
    "categorical",
    "child",
    "chisquare",
    "dirichlet",
    "dropout",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "gumbel",
    "hypergeometric",
    "integers",
    "key",
    "laplace",
    "logistic",
    "lognormal",
    "logseries",
    "multinomial",
    "multivariate_hypergeometric",
    "multivariate_normal",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "normal",
    "pareto",
    "permutation",
    "poisson",
    "power",
    "random",
    "rayleigh",
    "round_stochastic",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "truncated_normal",
    "uniform",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]

advance = framework.advance
bernoulli = framework.bernoulli
beta = framework.beta
binomial = framework.binomial
bits = framework.bits
categorical = framework.categorical
child = framework.child
chisquare = framework.chisquare
dirichlet = framework.dirichlet
dropout = framework.dropout
exponential = framework.exponential
f = framework.f
gamma = framework.gamma
geometric = framework.geometric
gumbel = framework.gumbel
hypergeometric = framework.hypergeometric
integers = framework.integers
key = framework.key
laplace = framework.laplace
logistic = framework.logistic
lognormal = framework.lognormal
logseries = framework.logseries
multinomial = framework.multinomial
multivariate_hypergeometric = framework.multivariate_hypergeometric
multivariate_normal = framework.multivariate_normal
negative_binomial = framework.negative_binomial
noncentral_chisquare = framework.noncentral_chisquare
noncentral_f = framework.noncentral_f
normal = framework.normal
pareto = framework.pareto
permutation = framework.permutation
poisson = framework.poisson
power = framework.power
random = framework.random
rayleigh = framework.rayleigh
round_stochastic = framework.round_stochastic
standard_cauchy = framework.standard_cauchy
standard_exponential = framework.standard_exponential
standard_gamma = framework.standard_gamma
standard_normal = framework.standard_normal
standard_t = framework.standard_t
triangular = framework.triangular
truncated_normal = framework.truncated_normal
uniform = framework.uniform
vonmises = framework.vonmises
wald = framework.wald
weibull = framework.weibull
zipf = framework.zipf
