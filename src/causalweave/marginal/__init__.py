"""The engine for data sets that leave some variables unmeasured."""
