"""Generators of data with a known graph."""

from causalweave.simulate.labs import overlapping
from causalweave.simulate.simulation import Simulation

__all__ = ["Simulation", "overlapping"]
