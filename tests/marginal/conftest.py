import pytest

from causalweave.marginal.model import Model
from causalweave.study import assemble


@pytest.fixture
def model_of():
    """The model of a simulation, and its true graph in the model's order."""

    def build(simulation):
        study = assemble(simulation.data)
        names = list(study.variables)
        graph = (simulation.adjacency.loc[names, names] != 0).to_numpy().copy(order="C")
        return Model.of(study.problem), graph

    return build
