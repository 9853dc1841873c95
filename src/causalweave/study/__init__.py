"""Input is validated here, once, and becomes the arrays that an estimator is given."""

from causalweave.study.assembly import Study, assemble
from causalweave.study.options import checked_count, checked_model, checked_run

__all__ = ["Study", "assemble", "checked_count", "checked_model", "checked_run"]
