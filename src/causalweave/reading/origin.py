"""Where a table comes from, so that every refusal and note says so."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from causalweave.errors import InputError
from causalweave.reading.names import folded


@dataclass(frozen=True)
class Origin:
    name: Hashable
    path: Path
    labels: str | None  # the column that names each row's data set, which stays exactly the text that it is
    notes: list[str]
    sheet: str | None = None

    def __str__(self) -> str:
        return f"Data set {self.name!r}" + (f", sheet {self.sheet!r}" if self.sheet else "")

    def is_labels(self, column: str) -> bool:
        return self.labels is not None and folded(column) == folded(self.labels)

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self}: {sentence}")

    def refusal(self, cause_and_fix: str) -> InputError:
        return InputError(f"{self}: cannot read {self.path}: {cause_and_fix}")
