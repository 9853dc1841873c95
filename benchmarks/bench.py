"""What a suite is given."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Console
from rich.progress import track

from benchmarks.peers import Peers

FIRST_SEED = 1000  # lower seeds are for tuning, and are never reported


@dataclass(frozen=True)
class Bench:
    peers: Peers
    trial_seeds: int | None = None
    first_seed: int = FIRST_SEED

    @property
    def is_trial(self) -> bool:
        return self.trial_seeds is not None or self.first_seed != FIRST_SEED

    def seeds(self, count: int, row: str) -> Iterable[int]:
        """The seeds for one row of a table, with a progress bar."""
        seeds = range(self.first_seed, self.first_seed + (self.trial_seeds or count))
        return track(seeds, row, auto_refresh=False, console=Console(stderr=True))
