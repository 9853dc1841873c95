"""Learn one causal graph from many data sets."""
