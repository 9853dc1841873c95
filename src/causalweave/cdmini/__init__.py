"""The two estimators of CD-MiNi (Huang, Zhang, Gong and Glymour, AAAI 2020)."""
