"""Choose what separates the columns of a text file."""

import csv
import re
from collections.abc import Iterable, Iterator

from causalweave.reading.spelling import is_number

SEPARATORS = "\t;|,"  # the comma last, because it also stands inside numbers
JUDGED_LINES = 30
JUDGED_CHARACTERS = 200


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """Of those that split most lines, the one that leaves the most digits in cells that are numbers."""
    judged = [line[:JUDGED_CHARACTERS] for line in lines if line.strip()]
    judged = judged[len(judged) // 2 :][:JUDGED_LINES]
    # Spaces only as a last resort, because text is full of them.
    for choices in SEPARATORS, " ":
        if splitting := [choice for choice in choices if 2 * _lines_with(choice, judged) >= len(judged)]:
            return max(
                splitting, key=lambda choice: (_digits_in_numbers(judged, choice), _lines_with(choice, lines))
            )
    return ","


def _lines_with(separator: str, lines: list[str]) -> int:
    return sum(separator in line.strip(" \n") for line in lines)


def _digits_in_numbers(lines: list[str], separator: str) -> int:
    cells = (cell.strip() for line in lines for row in split_lines([line], separator) for cell in row)
    return len(re.sub(r"\D", "", "".join(filter(is_number, cells))))
