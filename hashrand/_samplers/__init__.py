"""The Generator's sampling methods, a family to a module."""

from .continuous import ContinuousSamplers
from .counts import CountSamplers
from .gamma import GammaSamplers
from .integers import IntegerSamplers
from .inverted import InvertedSamplers
from .mixtures import MixtureSamplers
from .normal_relatives import NormalRelativeSamplers
from .trials import TrialSamplers


class Samplers(
    ContinuousSamplers,
    IntegerSamplers,
    GammaSamplers,
    CountSamplers,
    MixtureSamplers,
    InvertedSamplers,
    NormalRelativeSamplers,
    TrialSamplers,
):
    """Every family whose values are independent of each other: all but `rows`."""
