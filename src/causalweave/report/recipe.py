"""The call and the command that make a result again, from its provenance."""

import csv
import io
import json
import shlex
from collections import Counter
from pathlib import PurePath
from typing import Any

import causalweave
from causalweave.api.estimator import DEFAULTS
from causalweave.methods import SETTINGS
from causalweave.study.interventions import declared
from causalweave.study.names import as_names

IDLE = ("n_jobs", "progress")  # they never change the answer
METHOD_NAMES = {kind.__name__: name for name, kind in SETTINGS.items()}


def python_call(provenance: dict[str, Any]) -> str | None:
    """A table that came from no file stands as `tables[name]`, or as `table` if it was split."""
    if not provenance:
        return None
    inputs, options, files = provenance["inputs"], _options(provenance), _files(provenance)
    if "by" in options or 0 < len(files) < len(inputs):  # a file holds several data sets
        data = repr(files) if files else "table"
    else:
        sources = {repr(i["name"]): i["path"] for i in inputs}
        entries = (
            f"        {name}: {repr(path) if path else f'tables[{name}]'},\n" for name, path in sources.items()
        )
        data = "{\n" + "".join(entries) + "    }"
    arguments = [data, *(f"{name}={_source(value)}" for name, value in options.items())]
    return "import causalweave as cw\n\nresult = cw.discover(\n" + "".join(f"    {a},\n" for a in arguments) + ")"


def shell_command(provenance: dict[str, Any]) -> str | None:
    """For a POSIX shell. None where a table came from no file, or an option is more than a flag can say."""
    if not provenance or not (files := _files(provenance)):
        return None
    words = [f"./{file}" if file.startswith("-") else file for file in files]
    for name, value in _options(provenance).items():
        flag = "--" + name.replace("_", "-")
        texts = _interventions(value, provenance["inputs"]) if name == "interventions" else _texts(name, value)
        if texts is not None:
            words += [word for text in texts for word in (flag, text)]
        elif name == "method" and isinstance(value, dict):
            words += [flag, METHOD_NAMES[value["type"]]]
            words += [f"--set={key}={json.dumps(item)}" for key, item in _fields(value).items() if item is not None]
        elif value is True:
            words.append(flag)
        else:
            return None
    return shlex.join(["causalweave", "discover", *words])


def _texts(name: str, value: Any) -> list[str] | None:
    """What follows the option's flag, each time that it is given."""
    if name in ("columns", "ignore", "adjust"):
        return [_names(names)] if (names := as_names(name, value)) else []
    if name == "rename":
        return None if any("=" in new for new in value.values()) else [f"{old}={new}" for old, new in value.items()]
    if name == "transform" and isinstance(value, dict):
        return [f"{_names([variable])}={kind}" for variable, kind in value.items()]
    return None if isinstance(value, bool | dict | list) else [str(value)]


def _interventions(value: Any, inputs: list[dict[str, Any]]) -> list[str]:
    """The command line does not know a name that the user gave to a file, so that file's path stands for it."""
    tables = Counter(source["path"] for source in inputs)
    files = {
        str(source["name"]): source["path"]
        for source in inputs
        if tables[source["path"]] == 1 and source["name"] != PurePath(source["path"]).stem
    }
    texts = []
    for part in value if isinstance(value, list) else [value]:
        if isinstance(part, str):
            texts.append(part)
            continue
        for data_set, given in part.items():
            if targets := [f"{name}:{'hard' if hard else 'soft'}" for name, hard in declared(data_set, given)]:
                texts.append(f"{files.get(data_set, data_set)}={_names(targets)}")
    return texts


def _names(names: list[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(names)
    return line.getvalue().removesuffix("\r\n")


def _files(provenance: dict[str, Any]) -> list[str]:
    """Each file once, or none unless every data set has one."""
    paths = [source["path"] for source in provenance["inputs"]]
    return list(dict.fromkeys(paths)) if all(paths) else []


def _options(provenance: dict[str, Any]) -> dict[str, Any]:
    """The seed, and whatever else differs from its default."""
    return {
        name: value
        for name, value in provenance["options"].items()
        if name == "seed" or (name not in IDLE and value != DEFAULTS.get(name))
    }


def _source(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    if not isinstance(value, dict):
        return repr(value)
    if value.get("type") not in causalweave.__all__:
        return "{" + ", ".join(f"{key!r}: {_source(item)}" for key, item in value.items()) + "}"
    fields = _fields(value)
    if isinstance(fields.get("weights"), dict):  # JSON has no pairs as keys, so provenance joins them
        fields["weights"] = {tuple(pair.split(" -> ")): weight for pair, weight in fields["weights"].items()}
    return f"cw.{value['type']}({', '.join(f'{name}={item!r}' for name, item in fields.items())})"


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    return {name: item for name, item in value.items() if name != "type"}
