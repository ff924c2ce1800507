"""Reading a text file, with errors that a user can act on."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cilogic.core.errors import InputError

ENCODING = "utf-8-sig"
"""UTF-8, with or without the byte-order mark that Windows programs write."""
MOST_BYTES = 32 << 20
"""A file is read whole, and its tokens take many times its size in memory."""
PACKED: dict[str, Callable[..., TextIO]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def open_text(path: Path) -> TextIO:
    """Open a text file, and unpack it if its ending says so."""
    opener: Callable[..., TextIO] = PACKED.get(path.suffix.lower(), open)
    return opener(path, "rt", encoding=ENCODING)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the failures of reading `path` into input errors."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror or error}. Check the path.") from None
    except (EOFError, zlib.error, lzma.LZMAError):
        raise InputError(f"{path}: the archive is cut short or damaged. Fetch it again.") from None
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        raise InputError(f"{path}: the byte 0x{byte:02x} is not UTF-8. Save the file as UTF-8 text.") from None


def read_text(path: Path) -> str:
    """Return a whole file that is not a table of data."""
    with reading(path):
        size = path.stat().st_size
        if size > MOST_BYTES:
            raise InputError(
                f"{path}: its {size:,} bytes are past the limit of {MOST_BYTES >> 20} MiB ({MOST_BYTES:,}). Shorten the file."
            )
        return path.read_text(encoding=ENCODING)
