"""Input is validated here, once, and becomes the arrays that an estimator is given."""

from causalweave.study.assembly import Study, assemble
from causalweave.study.interventions import Hard
from causalweave.study.knowledge import Knowledge
from causalweave.study.options import checked_count, checked_model, checked_run
from causalweave.study.preparation import Preparation
from causalweave.study.summary import Summary, with_summaries_as_tables

__all__ = [
    "Hard",
    "Knowledge",
    "Preparation",
    "Study",
    "Summary",
    "assemble",
    "checked_count",
    "checked_model",
    "checked_run",
    "with_summaries_as_tables",
]
