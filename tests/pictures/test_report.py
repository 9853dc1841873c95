import html
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import causalweave as cw
from causalweave.cli import app
from causalweave.report import write_report

CHROMIUM = shutil.which("chromium")
FLAGS = ["headless", "disable-gpu", "disable-quic", "no-first-run", "dump-dom"]
OFFLINE = ["disable-background-networking", "disable-component-update", "disable-sync"]

# Uses the page as a reader would, and leaves what it saw in the document.
READER = """<script>
const visible = (selector) => all(selector).filter((line) => getComputedStyle(line).display !== "none").length;
const column = (place) => all("#edges .sortable tbody tr").map((row) => row.cells[place].textContent);
const slide = (value) => {
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
  return [visible(".edge"), visible(".candidate"), all("tr.faded").length];
};
const sort = (place) => (all("#edges th button")[place].click(), column(place));
const seen = { start: [visible(".edge"), visible(".candidate")], slid: [0.1, 0.9, 1, 0.5].map(slide) };
Object.assign(seen, { up: sort(2), down: sort(2), causes: sort(0) });
seen.nodes = all(".node text").map((text) => text.textContent);
nodes.find((node) => node.textContent.includes("p44/42")).dispatchEvent(new Event("pointerenter"));
seen.picked = all(".node:not(.dimmed) text").map((text) => text.textContent);
seen.injected = all("i").length + all("td b, th b").length;
seen.requests = performance.getEntriesByType("resource").length;
document.body.dataset.seen = JSON.stringify(seen);
</script>"""


def page_of(result, folder):
    write_report(result, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def words(page, section):
    part = re.search(rf'<(\w+) id="{section}">(.*?)</\1>', page, re.DOTALL)[2]
    return html.unescape(re.sub("<[^>]*>", "", part))


@pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
def test_the_page_works_in_a_browser(awkward, names, tmp_path):
    used = tmp_path / "used.html"
    used.write_text(
        page_of(awkward(own=[1, 0.5]), tmp_path).replace("</body>", READER + "</body>"), encoding="utf-8"
    )
    flags = [*FLAGS, *OFFLINE, f"user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")  # Chromium refuses to start as root without it
    command = [CHROMIUM, *(f"--{flag}" for flag in flags), used.as_uri()]
    document = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search('data-seen="([^"]*)"', document)[1]))

    assert seen["start"] == [7, 0]  # five edges, and the hidden cause's two
    assert seen["slid"] == [[7, 1, 0], [5, 0, 2], [3, 0, 4], [7, 0, 0]]
    weights = [float(text.replace("\N{MINUS SIGN}", "-")) for text in seen["up"]]
    assert weights == sorted(weights) and weights[1] < 0 < weights[2]
    assert seen["down"] == seen["up"][::-1]
    assert seen["causes"][-3:] == ["p44/42", "p44/42", 'say "x"']
    assert set(seen["nodes"]) == {*names, "hidden_1"}
    assert set(seen["picked"]) == {"p44/42", 'say "x"', "</script>"}
    assert (seen["injected"], seen["requests"]) == (0, 0)


def test_the_page_opens_with_the_finding_and_names_its_limits(awkward, tmp_path):
    page = page_of(awkward(), tmp_path)
    finding = words(page, "finding")
    assert "5 causal links among 7 variables" in finding
    assert "3 are sure (at least 90% probable), 1 is likely and 1 is of open direction" in finding
    assert finding.index('p44/42 raises say "x"') < finding.index("p44/42 lowers </script>")
    assert "=1+1 is linked with Größe $m^2$, in a direction that is still open" in finding
    assert "007 · </script>" in words(page, "unknown")
    assert all(check.message in words(page, "checks") for check in awkward().checks)
    assert page.count("</script>") == 1
    assert not re.search(r'\bsrc=|href="[^#]|url\(|@import', page)


def test_a_sign_that_differs_between_data_sets_is_not_told_as_one(made, tmp_path):
    page = page_of(made(list("ab"), {(0, 1): (1, 0.5)}, own=[1, -0.5]), tmp_path)
    assert "a raises b in some data sets, and lowers it in others" in words(page, "finding")
    assert re.search(r"0\.\d+\s+\N{MINUS SIGN}0\.\d+", words(page, "differences"))


def test_an_empty_or_unrated_graph_claims_nothing(made, tmp_path):
    assert "No probable causal link among 2 variables" in words(page_of(made(list("ab"), {}), tmp_path), "finding")
    page = page_of(made(list("ab"), {(0, 1): (1, 0.5)}, rated=False), tmp_path)
    assert "not rated" in words(page, "finding")
    assert "Probability" not in words(page, "edges")


def test_the_command_and_the_call_make_the_result_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = ["-a.csv", "it's $(b) <i>.csv"]
    for file, frame in zip(files, cw.simulate.cohorts(5, 2, 50).data.values(), strict=True):
        frame.to_csv(file, index=False)
    result = cw.discover(files, method=cw.GroupLasso(penalty=0.2), bootstrap=3, seed=7, n_jobs=1)
    page, scope = page_of(result, Path()), {}

    exec(words(page, "call"), scope)
    assert len(result.edges) and scope["result"].edges.equals(result.edges)
    again = CliRunner().invoke(app, [*shlex.split(words(page, "command"))[1:], "--format", "json"])
    assert [edge["weight"] for edge in json.loads(again.stdout)] == result.edges["weight"].tolist()
    assert all(source["sha256"] in page for source in result.provenance["inputs"])


def test_options_that_hold_names_are_quoted_and_differences_are_told(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    for file, weight in [("one.csv", 0.5), ("two.csv", 1.5)]:
        cause, noise, extra = rng.uniform(1, 4, (3, 300))
        table = {"old": cause, "b": weight * cause + noise / 2, 'id, "x"': extra}
        pd.DataFrame(table).to_csv(file, index=False)
    options = {"rename": {"old": "it's"}, "ignore": ['id, "x"'], "transform": {"b": "arcsinh"}, "method": "em"}
    plain = cw.discover(["one.csv", "two.csv"], interventions=[{"two": {"it's": "soft"}}], **options)
    page = page_of(plain, tmp_path)
    again = CliRunner().invoke(app, [*shlex.split(words(page, "command"))[1:], "--format", "json"])
    assert [edge["weight"] for edge in json.loads(again.stdout)] == plain.edges["weight"].tolist()
    assert len(plain.differences.noise) and "shifted for reasons of their own" in words(page, "differences")

    known = cw.Knowledge(weights={("it's", "b"): 0.25})
    hard = cw.discover(["one.csv", "two.csv"], interventions={"two": [cw.Hard("it's")]}, knowledge=known, **options)
    page, scope = page_of(hard, tmp_path), {}
    exec(words(page, "call"), scope)
    assert scope["result"].provenance == hard.provenance
    assert 'id="command"' not in page


def test_the_command_takes_lists_of_targets_and_files_that_the_user_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in zip("ab", cw.simulate.overlapping(3, 3, rows=200).data.values(), strict=False):
        frame.to_csv(f"{name}.csv", index=False)
    targets = {"drug": ["x0", cw.Hard("x1")], "control": []}
    result = cw.discover({"control": "a.csv", "drug": "b.csv"}, interventions=targets, ignore=[], method="em")
    command = shlex.split(words(page_of(result, tmp_path), "command"))
    again = CliRunner().invoke(app, [*command[1:], "--format", "json"])
    assert "b.csv=x0:soft,x1:hard" in command
    assert [edge["weight"] for edge in json.loads(again.stdout)] == result.edges["weight"].tolist()
