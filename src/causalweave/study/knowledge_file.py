"""Knowledge from a file: JSON with the fields of `Knowledge`, or Tetrad's format."""

import csv
import json
import os
import re
from itertools import combinations, product
from pathlib import Path
from typing import Any

from causalweave.errors import InputError, listed
from causalweave.study.knowledge import Knowledge, Pair

FIELDS = ("required", "forbidden", "tiers", "weights")
SECTIONS = ("addtemporal", "tierstructure", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
Line = tuple[int, str]  # its number, and its text


def as_knowledge(given: Any) -> Knowledge:
    if isinstance(given, Knowledge):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"knowledge is {given!r}. Give cw.Knowledge(...), or the path of a file.")
    try:
        text = Path(given).expanduser().read_text("utf-8-sig")
        return _from_json(text) if text.lstrip().startswith("{") else _from_tetrad(text)
    except OSError as error:
        raise InputError(f"Cannot read the knowledge in {given}: {error.strerror}. Check the path.") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"Cannot read the knowledge in {given}: {error}") from error


def _from_json(text: str) -> Knowledge:
    fields = json.loads(text)
    if unknown := [name for name in fields if name not in FIELDS]:
        raise InputError(f"it has the field {listed(unknown)}. Choose from {listed(FIELDS)}.")
    rows = fields.get("weights", [])
    if not (isinstance(rows, list) and all(isinstance(row, list) and len(row) == 3 for row in rows)):
        raise InputError('give weights as [["cause", "effect", 0.5], ...].')
    return Knowledge(**fields | {"weights": {(str(cause), str(effect)): weight for cause, effect, weight in rows}})


def _from_tetrad(text: str) -> Knowledge:
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), start=1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith(("//", "#"))]
    header = lines.pop(0)[1].lower() if lines and lines[0][1].startswith("/knowledge") else ""
    delimiter = "," if "comma" in header else " "
    required: list[Pair] = []
    forbidden: list[Pair] = []
    tiers: list[list[str]] = []
    for section, body in _sections(lines):
        edges = required if section.startswith("require") else forbidden
        if section.endswith("direct"):
            edges += [_pair(line, delimiter) for line in body]
        elif section.endswith("group"):
            if len(body) % 2:
                raise InputError(f"line {body[-1][0]} names a group's causes. Add a line with their effects.")
            groups = [_names(line, delimiter) for _, line in body]
            edges += [p for at in range(0, len(groups), 2) for p in product(groups[at], groups[at + 1])]
        else:
            ordered, flagged = _tiers(body, delimiter)
            forbidden += flagged
            if tiers:  # a second ordering
                forbidden += [p for early, late in combinations(ordered, 2) for p in product(late, early)]
            tiers = tiers or ordered
    return Knowledge(required=required, forbidden=forbidden, tiers=tiers)


def _sections(lines: list[Line]) -> list[tuple[str, list[Line]]]:
    sections: list[tuple[str, list[Line]]] = []
    for number, line in lines:
        if (word := line.split()[0].lower()) in SECTIONS:
            sections.append((word, []))
        elif sections:
            sections[-1][1].append((number, line))
        else:
            raise InputError(f"line {number} is {line!r}. Give JSON, or begin with one of {listed(SECTIONS)}.")
    return sections


def _tiers(lines: list[Line], delimiter: str) -> tuple[list[list[str]], list[Pair]]:
    """The tiers, and what their flags forbid: `*` edges within one, and `-` edges that skip the next."""
    tiers: dict[int, list[str]] = {}
    flags: dict[int, str] = {}
    for number, line in lines:
        if not (match := re.fullmatch(r"(\d+)([*-]*)(?:\s+(.*))?", line)):
            raise InputError(f"line {number} is {line!r}. Begin a tier with its number, as in '1 age sex'.")
        tier = int(match[1])
        tiers.setdefault(tier, []).extend(_names(match[3] or "", delimiter))
        flags[tier] = flags.get(tier, "") + match[2]
    forbidden = [
        pair
        for one, other in product(tiers, tiers)
        if ("*" in flags[one] and other == one) or ("-" in flags[one] and other > one + 1)
        for pair in product(tiers[one], tiers[other])
    ]
    return [tiers[tier] for tier in sorted(tiers)], forbidden


def _pair(line: Line, delimiter: str) -> Pair:
    if len(names := _names(line[1], delimiter)) != 2:
        raise InputError(f"line {line[0]} is {line[1]!r}. Give a cause and an effect; quote a name with spaces.")
    return names[0], names[1]


def _names(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line.replace("\t", " ")], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]
