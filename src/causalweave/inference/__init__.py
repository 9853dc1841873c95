"""What every Bayesian engine shares: linear algebra, the shape statistic, priors on graphs, and chains."""
