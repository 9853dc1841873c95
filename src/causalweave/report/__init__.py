"""One offline page that tells a result to someone who has no Python."""

from causalweave.report.page import write_report

__all__ = ["write_report"]
