"""The Python interface: `discover`, `check` and the estimator, which run the steps below in order."""
