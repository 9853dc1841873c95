"""The manual's examples run, and its links lead somewhere.

A page's `python` and `sh` blocks run in order, in one namespace and in a new folder that holds `examples/`.
Only the shell commands in `SETUP` are skipped. The pages in `FRAGMENTS` need made-up data or a cluster, so only
their names and options are checked.
"""

import ast
import glob
import inspect
import os
import re
import shlex
import shutil
from functools import reduce
from pathlib import Path

import pytest

import causalweave as cw
from benchmarks import public_data
from causalweave.cli import main

ROOT = Path(__file__).parent.parent
DOCS = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))
PAGES = ["README.md", "examples/README.md", *DOCS]
FRAGMENTS = [
    "docs/cluster.md",
    "docs/usage.md",
    "docs/inputs.md",
    "docs/method/cd-mini.md",
    "docs/method/multidag.md",
]
SETUP = ("dask ", "make ", "pip ", "python3 -m venv ", "source ")
SACHS_PAGE, SACHS_DATA = "docs/tutorials/sachs.md", public_data.FOLDER / "sachs" / "data"
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    """Each block's language and code. Blank lines in front make a traceback's line numbers those of the page."""
    source = text(page)
    blocks = [block for block in FENCE.finditer(source) if block[1] in ("python", "sh")]
    return [(block[1], "\n" * source.count("\n", 0, block.start(2)) + block[2]) for block in blocks]


def commands(code):
    lines = [line for line in code.replace("\\\n", " ").splitlines() if not line.startswith(SETUP)]
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def run_command(program, *words):
    assert program == "causalweave"
    with pytest.raises(SystemExit) as ending:
        main([match for word in words for match in sorted(glob.glob(word)) or [word]])
    assert ending.value.code == 0, shlex.join(words)


def check_calls(code):
    """Every `cw.name(...)` exists, and takes those arguments."""
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and re.fullmatch(r"cw(\.\w+)+", name := ast.unparse(call.func)):
            function = reduce(getattr, name.split(".")[1:], cw)
            inspect.signature(function).bind(*call.args, **{keyword.arg: None for keyword in call.keywords})


def links(page):
    """The file and the heading that each relative link or picture points to."""
    targets = re.findall(r'(?:\]\(|src=")([^)"\s]+)', FENCE.sub("", text(page)))
    parts = [target.partition("#") for target in targets if "://" not in target]
    return [(os.path.normpath(Path(page).parent / file) if file else page, heading) for file, _, heading in parts]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if page not in FRAGMENTS and examples(page)])
def test_examples_run(page, tmp_path, monkeypatch):
    if page == SACHS_PAGE:
        if not SACHS_DATA.exists():
            pytest.skip("needs the Sachs data; see CAUSALWEAVE_DATA in docs/benchmarks.md#real-data")
        shutil.copytree(SACHS_DATA, tmp_path / "sachs")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, ROOT / page, "exec"), namespace)
        else:
            for command in commands(code):
                run_command(*command)


@pytest.mark.parametrize("page", FRAGMENTS)
def test_fragments_use_real_names_and_options(page):
    assert examples(page)
    for language, code in examples(page):
        if language == "python":
            check_calls(code)
        else:
            for command in commands(code):
                run_command(*command, "--help")  # an unknown option is refused before help is shown


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    broken = [
        (file, heading)
        for file, heading in links(page)
        if not (ROOT / file).exists() or (heading and heading not in anchors(file))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert set(DOCS) <= {Path(file).as_posix() for file, _ in links("README.md")}
