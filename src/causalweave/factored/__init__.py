"""The engine for complete data without cycles or confounders, where the evidence factors over variables."""
