"""Fill the page's template."""

import math
from collections.abc import Hashable
from typing import Any

import pandas as pd

from causalweave import atomic
from causalweave.pictures import content
from causalweave.pictures.marks import printable
from causalweave.pictures.scene import graph_scene
from causalweave.pictures.vector import to_svg
from causalweave.report import finding, recipe
from causalweave.result import Result
from causalweave.result.text import counted

MOST_ROWS = 2000  # of any table or list
MOST_PAIRS = 200
MOST_COLUMNS = 40


def write_report(result: Result, path: atomic.PathLike) -> None:
    """Write the finding, graph, edges, checks, limits and inputs as one HTML file that needs no network."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(name=printable, number=_number, counted=counted)
    scene = graph_scene(result, with_candidates=True)
    page = pages.get_template("page.html").render(
        result=result,
        headline=finding.headline(result),
        highlights=finding.highlights(result),
        remarks=finding.remarks(result),
        doubts=[*result.notes, *(check.message for check in result.checks if check.doubt)],
        graph=to_svg(scene),
        graph_width=scene.width,
        faintest=content.FAINTEST,
        rated=not (result.edges["verdict"] == "unrated").any(),
        edges=_with_standard(result, result.edges.head(MOST_ROWS)).to_dict("records"),
        hidden=[edge for part in content.hidden_edges(result) for edge in part.to_dict("records")],
        unknown_pairs=result.unknown_pairs[:MOST_PAIRS],
        own_weights=_own_weights(result),
        most_rows=MOST_ROWS,
        most_columns=MOST_COLUMNS,
        call=recipe.python_call(result.provenance),
        command=recipe.shell_command(result.provenance),
    )
    atomic.write(path, page.encode(errors="backslashreplace"))


def _with_standard(result: Result, edges: pd.DataFrame) -> pd.DataFrame:
    return edges.assign(standard=content.standardised(result, edges)["weight"])


def _own_weights(result: Result) -> dict[tuple[str, str], dict[Hashable, dict[Any, Any]]]:
    """For each edge, its row in each data set that has it."""
    if result.weights == "shared":
        return {}
    shown = result.edges.head(MOST_PAIRS)[["cause", "effect"]]
    table: dict = {(cause, effect): {} for cause, effect in shown.to_numpy()}
    own = result.edges_by_data_set.merge(shown)
    for edge in _with_standard(result, own[own["data_set"].isin(result.data_sets[:MOST_COLUMNS])]).to_dict(
        "records"
    ):
        table[edge["cause"], edge["effect"]][edge["data_set"]] = edge
    return table


def _number(value: float, form: str = ".3g") -> str:
    return "" if math.isnan(value) else format(value, form).replace("-", "\N{MINUS SIGN}")
