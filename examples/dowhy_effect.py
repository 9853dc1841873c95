"""From a learned graph to DoWhy. Needs `pip install dowhy`."""

from dowhy import CausalModel

import causalweave as cw
from causalweave.exports import causal_diagram

truth = cw.simulate.overlapping(6, 5, rows=2000, noise="strong", hidden_causes=1, seed=0)
result = cw.discover(truth.data, confounders=1)
cause, outcome = "x2", "x3"

# DoWhy takes a node without a column to be unobserved, and so never adjusts for it.
diagram = causal_diagram(result)
print("Hidden causes:", {node: list(diagram[node]) for node, hidden in diagram.nodes(data="hidden") if hidden})

# DoWhy needs a direction for every edge. Where the data left one open, it is an assumption.
print("Arbitrary directions:", [(a, b) for a, b, arbitrary in diagram.edges(data="arbitrary") if arbitrary])

# DoWhy works on one table, so take a data set that measured both.
table = next(frame for frame in truth.data.values() if {cause, outcome} <= set(frame))
model = CausalModel(table, treatment=cause, outcome=outcome, graph=diagram)
estimand = model.identify_effect()
estimate = model.estimate_effect(estimand, method_name="backdoor.linear_regression")
print(f"DoWhy, adjusting for {estimand.get_backdoor_variables()}: {estimate.value:.3g}")
print(result.effect(cause, outcome))
