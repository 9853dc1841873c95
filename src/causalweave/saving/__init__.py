"""A whole result as one versioned JSON file. Loading runs nothing from the file."""

import hashlib
import json
from typing import Any

from causalweave import atomic
from causalweave.errors import InputError
from causalweave.result import Result
from causalweave.saving.values import decode, encode

FORMAT = "causalweave result"
VERSION = 1


def save(result: Result, path: atomic.PathLike) -> None:
    """Write everything that the result holds, so that `load` gives it back exactly."""
    body = encode(result)
    document = {"format": FORMAT, "version": VERSION, "sha256": _checksum(body), "result": body}
    atomic.write(path, json.dumps(document, allow_nan=False, separators=(",", ":")) + "\n")


def load(path: atomic.PathLike) -> Result:
    """Read a file that `Result.save` or `causalweave discover --out` wrote, or the folder that holds the latter.

    Raises:
        InputError: If the file is missing, damaged, not a saved result, or from a newer release.
    """
    file = atomic.as_path(path)
    try:
        file = file / "result.json" if file.is_dir() else file
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Give a saved result, or its folder.") from error
    damaged = InputError(f"{file} is damaged, or was edited. Use another copy, or run discover again.")
    foreign = InputError(f"{file} is not a saved result. Give the result.json that discover --out or save wrote.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise (damaged if FORMAT.encode() in content[:100] else foreign) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise foreign
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{file} has format version {version}, which is newer than this release reads ({VERSION}). "
            "Upgrade causalweave."
        )
    try:
        whole = version == VERSION and document["sha256"] == _checksum(document["result"])
        result = decode(document["result"]) if whole else None
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise damaged from error
    if not isinstance(result, Result):
        raise damaged
    return result


def _checksum(body: Any) -> str:
    """Of the content and not of its layout, so that a file can be indented."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
