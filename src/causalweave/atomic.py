"""Writing a file whole or not at all."""

import os
import secrets
import stat
from pathlib import Path

from causalweave.errors import InputError

PathLike = str | os.PathLike[str]


def write(path: PathLike, content: str | bytes) -> None:
    """Replace the file in one step, so that Ctrl-C or an error keeps the old one and leaves nothing half written.

    Text is UTF-8, with its line ends as they are. An old file's permissions stay, and a link is followed.
    """
    data = content.encode() if isinstance(content, str) else content
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must not be replaced, and a folder refuses
        else:
            _replace(Path(os.path.realpath(target)), data)
    except FileNotFoundError as error:
        raise InputError(f"Cannot write {path}: its folder does not exist. Make the folder first.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give another path.") from error


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
        raise InputError(f"{path!r} is not a path. Give the name of a file.")
    return Path(os.path.expanduser(path))


def _replace(target: Path, data: bytes) -> None:
    # Not tempfile, whose files only their owner can read.
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # a write-protected file stays protected
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
