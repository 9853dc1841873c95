"""The call and the command that make a result again, from its provenance."""

import inspect
import json
import shlex
from typing import Any

import causalweave
from causalweave.methods import SETTINGS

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
        if name == "method" and isinstance(value, dict):
            words += [flag, METHOD_NAMES[value["type"]]]
            words += [f"--set={key}={json.dumps(item)}" for key, item in _fields(value).items() if item is not None]
        elif isinstance(value, dict | list):
            return None
        else:
            words += [flag] if value is True else [flag, str(value)]
    return shlex.join(["causalweave", "discover", *words])


def _files(provenance: dict[str, Any]) -> list[str]:
    """Each file once, or none unless every data set has one."""
    paths = [source["path"] for source in provenance["inputs"]]
    return list(dict.fromkeys(paths)) if all(paths) else []


def _options(provenance: dict[str, Any]) -> dict[str, Any]:
    """The seed, and whatever else differs from its default."""
    defaults = {name: item.default for name, item in inspect.signature(causalweave.discover).parameters.items()}
    return {
        name: value
        for name, value in provenance["options"].items()
        if name == "seed" or (name not in IDLE and value != defaults.get(name))
    }


def _source(value: Any) -> str:
    if not (isinstance(value, dict) and value.get("type") in (*METHOD_NAMES, "Knowledge")):
        return repr(value)
    fields = _fields(value)
    if isinstance(fields.get("weights"), dict):  # JSON has no pairs as keys, so provenance joins them
        fields["weights"] = {tuple(pair.split(" -> ")): weight for pair, weight in fields["weights"].items()}
    return f"cw.{value['type']}({', '.join(f'{name}={item!r}' for name, item in fields.items())})"


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    return {name: item for name, item in value.items() if name != "type"}
