"""A folder of certificates: `NAME-N.cnf` and `NAME-N.drat` for each theorem and size."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

from cilogic.core.errors import InputError
from cilogic.formats.dimacs import problem_text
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
            f"--certificate: {folder}: cannot make it a folder: {error.strerror}. Choose another name."
        ) from None
    paths = {
        (name, size, kind): writable("--certificate", folder / f"{stems[name]}-{size}.{kind}", inputs)
        for name, size, kind in product(stems, range(1, n + 1), ("cnf", "drat"))
    }

    def write(certificate: Certificate) -> None:
        problem = certificate.problem
        write_whole(paths[problem.name, problem.size, "cnf"], problem_text(problem))
        write_whole(paths[problem.name, problem.size, "drat"], certificate.drat)

    return write
