"""causalweave and its peers on the same inputs. Run `python -m benchmarks --help`."""
