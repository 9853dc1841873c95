"""One file a suite, with `run(bench) -> str`: the Markdown for its markers in docs/benchmarks.md."""
