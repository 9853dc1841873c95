"""Markdown tables, and their places in docs/benchmarks.md."""

import platform
from pathlib import Path

import joblib

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def table(rows: list[dict[str, object]]) -> str:
    """The first row's keys are the headings. Floats get two decimals."""
    lines = [list(rows[0]), ["---"] * len(rows[0])]
    lines += [[f"{c:.2f}" if isinstance(c, float) else str(c) for c in row.values()] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def write(suite: str, section: str, page: Path = PAGE) -> None:
    """Replace what stands between the suite's two markers."""
    start, end = f"<!-- {suite} -->", f"<!-- /{suite} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    _, after = rest.split(end)
    source = (
        f"From `python -m benchmarks {suite}` on {joblib.cpu_count()} cores, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}."
    )
    page.write_text(f"{before}{start}\n{section}\n\n{source}\n{end}{after}", encoding="utf-8")
