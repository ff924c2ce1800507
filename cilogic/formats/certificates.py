"""A folder of certificates: `NAME-N.cnf` and `NAME-N.drat` for each theorem and size."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

from cilogic.core.errors import InputError, option
from cilogic.formats.dimacs import encoded_text
from cilogic.formats.output import writable, write_whole
from cilogic.verify.prove.certificates import Certificate


def certificate_writer(
    folder: Path, stems: Mapping[str, str], n: int, inputs: Sequence[object]
) -> Callable[[Certificate], None]:
    """Return a function that files a certificate, having made sure that every file can be written.

    `stems` gives the NAME in the files of each claim.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{option('certificate')}: {folder}: cannot make it a folder: {error.strerror}. Choose another name."
        ) from None
    paths = {
        (name, size, kind): writable(option("certificate"), folder / f"{stems[name]}-{size}.{kind}", inputs)
        for name, size, kind in product(stems, range(1, n + 1), ("cnf", "drat"))
    }

    def write(certificate: Certificate) -> None:
        encoded = certificate.encoded
        write_whole(paths[encoded.name, encoded.size, "cnf"], encoded_text(encoded))
        write_whole(paths[encoded.name, encoded.size, "drat"], certificate.drat)

    return write
