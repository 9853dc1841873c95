"""What a drawing is made of. Lengths are in points, and y grows downwards."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from causalweave.arrays import Floats

# Blue and vermilion are from the palette of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, VERMILION = "#0072b2", "#d55e00"
INK, GREY, PALE, WHITE = "#1d2733", "#6b7785", "#f1f4f8", "#ffffff"


@dataclass(frozen=True)
class Curve:
    points: Floats  # (3 n + 1, 2): a chain of cubic Bezier curves
    colour: str
    width: float
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Polygon:
    points: Floats
    colour: str


@dataclass(frozen=True)
class Box:
    centre: Floats
    width: float
    height: float
    radius: float
    fill: str
    outline: str = "none"
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Label:
    at: Floats
    text: str
    size: float
    colour: str = INK
    align: Literal["left", "center"] = "center"

    @property
    def baseline(self) -> tuple[float, float]:
        """Where to write, for capitals to be centred on `at`."""
        return self.at[0], self.at[1] + 0.35 * self.size


Mark = Curve | Polygon | Box | Label


@dataclass(frozen=True)
class Group:
    """The marks of one thing, with what an interactive page needs to know of it."""

    kind: Literal["node", "edge", "candidate", "unknown", "legend"]
    marks: list[Mark]
    title: str = ""
    nodes: tuple[int, ...] = ()
    probability: float = 1.0


@dataclass(frozen=True)
class Scene:
    left: float
    top: float
    width: float
    height: float
    groups: list[Group]  # from back to front


def printable(name: object) -> str:
    """Line breaks and control characters are shown as escapes, since neither XML nor a font can hold them."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(name))


def text_width(text: str, size: float) -> float:
    """An estimate that suits matplotlib's wide font, since the reader's own cannot be known."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "mwMW%@" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " fijlrtI.,:;()/-'":
        return 0.36
    return 0.62 if letter.islower() or letter.isdigit() else 0.74
