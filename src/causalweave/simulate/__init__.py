"""Generators of data with a known graph."""

from causalweave.simulate.cohorts import cohorts
from causalweave.simulate.expression import expression
from causalweave.simulate.labs import overlapping, overlapping_from
from causalweave.simulate.simulation import Simulation

__all__ = ["Simulation", "cohorts", "expression", "overlapping", "overlapping_from"]
