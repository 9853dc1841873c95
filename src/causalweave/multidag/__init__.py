"""MultiDAG: least squares with a group penalty, for data sets that share one causal order."""
