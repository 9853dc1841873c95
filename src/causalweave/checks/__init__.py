"""Whether the model's assumptions hold for these data, and what to do if not."""

from causalweave.checks.check import Check, Fitted
from causalweave.checks.excerpt import excerpts
from causalweave.checks.linearity import linearity
from causalweave.checks.noise import non_gaussian_noise
from causalweave.checks.overlap import mixing_assumptions, overlap_conditions
from causalweave.checks.sharing import shared_weights
from causalweave.study import Study

__all__ = ["Check", "Fitted", "run_checks"]


def run_checks(study: Study, fitted: Fitted | None = None) -> list[Check]:
    """Without a fit, only the checks that need none. With one, they are sharper, and doubt is about that answer."""
    parts = excerpts(study, fitted)
    return [
        *overlap_conditions(study, fitted),
        *(mixing_assumptions(study, fitted) if fitted else []),
        non_gaussian_noise(study, parts, fitted),
        linearity(study, parts),
        shared_weights(study, parts, fitted),
    ]
