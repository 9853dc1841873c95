"""Numbers and missing values as people write them."""

import re
from collections.abc import Iterable

ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"]
WORDS = ["NA", "N/A", "N.A.", "<NA>", "NAN", "NULL", "NONE", "MISSING"]
SIGNS = ["", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "NaN", "-nan"]
MISSING = frozenset([*ERRORS, *SIGNS, *(case(word) for word in WORDS for case in (str, str.lower, str.title))])

OTHER_MARK = {".": ",", ",": "."}
SPACERS = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
PATTERNS = {
    mark: re.compile(
        rf"[+\-\N{{MINUS SIGN}}]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}{SPACERS}]\d{{3}})+)([{mark}]\d*)?"
        r"([eE][+\-\N{MINUS SIGN}]?\d+)?"
    )
    for mark, other in OTHER_MARK.items()
}
TO_PLAIN = {
    mark: str.maketrans(mark + "\N{MINUS SIGN}", ".-", other + SPACERS) for mark, other in OTHER_MARK.items()
}
# The apostrophe that exports/text.py puts before text that a spreadsheet would run.
ESCAPE = re.compile(r"^'(?=\s*[=+\-@]|['\t\r])")


def number(text: str, mark: str) -> float | None:
    """The value if `mark` is the decimal mark, and the other one may group thousands."""
    return float(text.translate(TO_PLAIN[mark])) if PATTERNS[mark].fullmatch(text) else None


def is_number(text: str) -> bool:
    return bool(PATTERNS["."].fullmatch(text) or PATTERNS[","].fullmatch(text))


def is_text(text: str) -> bool:
    return not (text in MISSING or is_number(text))


def is_ambiguous(text: str) -> bool:
    """Like 1,234, which is about one or about a thousand."""
    return len({number(text, mark) for mark in PATTERNS} - {None}) == 2


def proven_marks(texts: Iterable[str]) -> dict[str, str]:
    """Each decimal mark without which some text is no number, and one such text."""
    proofs: dict[str, str] = {}
    for text in texts:
        marks = [mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(text)]
        if len(marks) == 1:
            proofs.setdefault(marks[0], text)
    return proofs


def unescaped(text: str) -> str:
    return ESCAPE.sub("", text)
