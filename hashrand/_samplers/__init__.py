"""The Generator's sampling methods, a family to a module."""

from .continuous import ContinuousSamplers
from .integers import IntegerSamplers


class Samplers(
    ContinuousSamplers,
    IntegerSamplers,
):
    """Every family."""
