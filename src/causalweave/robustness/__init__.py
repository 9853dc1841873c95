"""Keeping the evidence honest where the model is wrong: `cleaning` before the fit, and `doubt` after it.

Every step first tests whether it is needed, so data that fit the model pass through unchanged.
"""
