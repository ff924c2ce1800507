"""Output files: refused before the work if they cannot be written, and written whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from cilogic.core.errors import InputError, writing_to

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
"""A full disk, a spent quota and a limit on a file's size, which are not the fault of the path."""


def writable(option: str, target: str | os.PathLike[str], inputs: Iterable[object] = ()) -> Path:
    """Return the path, if a file can be made there and it is none of the `inputs`."""
    path = Path(target)
    # An input may be text too long for a name, on which `Path.exists` raises.
    files = [file for file in inputs if isinstance(file, str | os.PathLike) and os.path.exists(file)]  # noqa: PTH110
    try:
        if path.exists() and any(map(path.samefile, files)):
            raise InputError(f"{option}: {path} is an input, and would be lost. Choose another name.")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{option}: {path} is not a file that can be replaced. Choose another name.")
        probe = _beside(path)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        if error.errno in NO_ROOM:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise InputError(
            f"{option}: {path}: cannot write it: {error.strerror}. Choose a folder that exists and can be written to."
        ) from None
    return path


def write_whole(path: Path, content: str | bytes) -> None:
    draft = _beside(path)
    try:
        with writing_to(str(path)):
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def _beside(path: Path) -> Path:
    return path.resolve().with_name(f".cilogic-{uuid.uuid4().hex}")
