"""The key under a graph."""

from collections.abc import Callable

import numpy as np

from causalweave.arrays import Floats
from causalweave.pictures import symbols
from causalweave.pictures.layout import flow
from causalweave.pictures.marks import BLUE, GREY, INK, VERMILION, WHITE, Box, Label, Mark, text_width

SAMPLE, ROW = 32.0, 19.0

# Each entry's words, and its marks along a short route.
ENTRIES: dict[str, tuple[str, Callable[[Floats], list[Mark]]]] = {
    "positive": ("raises", lambda route: symbols.edge(route, BLUE, 2)),
    "negative": ("lowers", lambda route: symbols.edge(route, VERMILION, 2)),
    "sure": ("sure", lambda route: symbols.edge(route, INK, 1.6)),
    "likely": ("likely", lambda route: symbols.edge(route, INK, 1.6, "likely")),
    "undirected": ("direction open", lambda route: symbols.edge(route, INK, 1.6, "undirected")),
    "assumed": ("assumed", lambda route: symbols.edge(route, INK, 1.6, "assumed")),
    "unrated": ("certainty not rated", lambda route: symbols.edge(route, INK, 1.6, "unrated")),
    "apart": (
        "never measured together",
        lambda route: symbols.edge(route, INK, 1.6) + symbols.apart(route, INK, 0.35),
    ),
    "unknown": ("the data cannot tell", symbols.unknown),
    "hidden": ("hidden cause", lambda route: [Box(route.mean(axis=0), 28, 13, 6.5, WHITE, GREY, (3, 2))]),
    "loop": (
        "in a feedback loop",
        lambda route: [
            Box(route.mean(axis=0), 30, 15, 5, WHITE, INK),
            Box(route.mean(axis=0), 25, 10, 3, symbols.LOOP_FILL, INK),
        ],
    ),
}


def legend(used: set[str], captions: list[str], corner: Floats, room: float) -> list[Mark]:
    """The entries that the picture uses, in rows from `corner`, and then the captions."""
    entries = [entry for key, entry in ENTRIES.items() if key in used]
    widths = np.array([SAMPLE + 10 + text_width(words, symbols.SMALL_SIZE) for words, _ in entries])
    starts = corner + flow(widths, room, ROW) - np.outer(widths / 2, [1, 0])
    marks: list[Mark] = []
    for (words, sample), start in zip(entries, starts, strict=True):
        marks += sample(start + np.outer(np.linspace(0, SAMPLE, 4), [1, 0]))
        marks.append(Label(start + np.array([SAMPLE + 5, 0]), words, symbols.SMALL_SIZE, INK, "left"))
    top = starts[-1, 1] + ROW if entries else corner[1]
    for row, caption in enumerate(captions):
        marks.append(Label(np.array([corner[0], top + 14 * row]), caption, symbols.SMALL_SIZE, GREY, "left"))
    return marks
