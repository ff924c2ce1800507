"""Which reader takes a file: the first row of `READERS` that knows it, by its ending or by how it opens."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from cilogic.core.errors import InputError, option
from cilogic.formats.graphs import bif, bnlearn, dot, gml, graphml, older_dagitty, saved, tetrad
from cilogic.formats.models.model_file import parse_model
from cilogic.formats.tables import covariance
from cilogic.formats.tables.columns import frame_model
from cilogic.formats.tables.options import TableOptions
from cilogic.formats.text import ENCODING, MOST_BYTES, PACKED, open_text, read_text, reading
from cilogic.sources.model import Model

WORKBOOKS, R_FILES = (".xlsx", ".xlsm"), (".rds", ".rda", ".rdata")
BINARY_TABLES = {
    **dict.fromkeys(WORKBOOKS, "read_workbook"),
    **dict.fromkeys((".parquet", ".pq"), "read_parquet"),
    ".dta": "read_stata",
    **dict.fromkeys((".sav", ".zsav", ".por", ".sas7bdat", ".xpt"), "read_spss_or_sas"),
    **dict.fromkeys(R_FILES, "read_r"),
}
"""By ending, the function of `tables/frames.py`. That file imports pandas, so it is loaded only for a table."""
TEXT = (".csv", ".tsv", ".tab", ".txt", ".bif", ".dagitty", ".dot", ".gv", ".gml", ".graphml")
_SAVE = "Save it as CSV or Parquet"
UNSUPPORTED = {
    ending: advice
    for endings, advice in (
        (".xls .xlsb .ods .numbers", "workbooks are not read. Save it as .xlsx or CSV"),
        (".feather .arrow .orc .h5 .hdf5 .mat .npy .npz .pkl .pickle .sqlite", f"files are not read. {_SAVE}"),
        (".zip .gz .bz2 .xz .zst .7z .rar .tar .tgz", "archives are not read. Unpack it, and give the file inside"),
    )
    for ending in endings.split()
}
Reader = Callable[[Path, TableOptions], Model]


class File:
    """What a reader is chosen by. A file that is known by its ending is not opened."""

    def __init__(self, path: Path) -> None:
        self.path, self.ending = path, path.suffix.lower()

    def packs(self, *endings: str) -> bool:
        return self.ending in PACKED and Path(self.path.stem).suffix.lower() in endings

    @cached_property
    def start(self) -> str:
        with reading(self.path), self.path.open(encoding=ENCODING) as file:
            return file.read(4096)

    @property
    def binary(self) -> bool:
        """UTF-16 has zero bytes too, but it is text, and gets the advice to save it as UTF-8."""
        with reading(self.path), self.path.open("rb") as file:
            head = file.read(512)
        return b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))

    @cached_property
    def body(self) -> str:
        """The start, less its leading comments."""
        return re.sub(r"(?:\s+|(?://|#).*|/\*[\s\S]*?\*/)*", "", self.start, count=1)

    def opens(self, pattern: str) -> bool:
        return re.match(pattern, self.body, re.IGNORECASE) is not None


def _text(parse: Callable[[str, str], Model], load: Callable[[Path], str] = read_text) -> Reader:
    def read(path: Path, options: TableOptions) -> Model:
        model = parse(load(path), str(path))
        options.require_unused(str(path))
        return model

    return read


def _unpacked(path: Path) -> str:
    with reading(path), open_text(path) as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise InputError(f"{path}: it unpacks to more than the limit of {MOST_BYTES >> 20} MiB. Shorten the file.")
    return text


def read_table(path: Path, options: TableOptions) -> Model:
    from cilogic.formats.tables import frames

    read = getattr(frames, BINARY_TABLES.get(path.suffix.lower(), "read_delimited"))
    return frame_model(read(path, options), str(path), options)


def _refusal(reason: str) -> Reader:
    def refuse(path: Path, _: TableOptions) -> NoReturn:
        raise InputError(f"{path}: {reason}.")

    return refuse


def _refuse_ending(path: Path, _: TableOptions) -> NoReturn:
    raise InputError(f"{path}: {path.suffix.lower()} {UNSUPPORTED[path.suffix.lower()]}.")


def _refuse_knowledge(path: Path, _: TableOptions) -> NoReturn:
    raise InputError(
        f"{path}: this is knowledge, with no facts of its own. Pass it to `learn` with {option('knowledge')}, beside the data."
    )


_BINARY = f"this binary format is not read. {_SAVE}, or a graph as DOT"
_OTHER_GRAPH = "this format of graph or network is not read. Save it as BIF, DOT, GML, GraphML or Tetrad's text"

READERS: tuple[tuple[Callable[[File], bool], Reader], ...] = (
    (lambda file: file.ending in BINARY_TABLES or file.packs(".csv", ".tsv", ".tab", ".txt", ".dat"), read_table),
    (lambda file: file.ending == ".ci", _text(parse_model)),
    (lambda file: file.packs(".bif"), _text(bif.read_bif, _unpacked)),
    (lambda file: file.ending in UNSUPPORTED, _refuse_ending),
    (lambda file: file.ending not in TEXT and file.binary, _refusal(_BINARY)),
    # A clear opening outweighs any other ending. A covariance file may have its knowledge after it.
    (lambda file: covariance.is_covariance(file.path, file.start), _text(covariance.read_covariance)),
    (lambda file: tetrad.is_knowledge(file.start), _refuse_knowledge),
    (lambda file: tetrad.is_graph(file.start), _text(tetrad.read_graph)),
    (lambda file: file.opens(bif.OPENING), _text(bif.read_bif)),
    (lambda file: file.opens(dot.DAGITTY_OPENING), _text(dot.read_dagitty)),
    (lambda file: file.opens(dot.DOT_OPENING), _text(dot.read_dot)),
    (lambda file: file.opens(graphml.OPENING), _text(graphml.read_graphml)),
    # An ending outweighs a mere likeness.
    (lambda file: file.ending == ".bif", _text(bif.read_bif)),
    (lambda file: file.ending == ".dagitty", _text(dot.read_dagitty)),
    (lambda file: file.ending in (".dot", ".gv"), _text(dot.read_dot)),
    (lambda file: file.ending == ".graphml", _text(graphml.read_graphml)),
    (lambda file: file.ending == ".gml", _text(gml.read_gml)),
    (lambda file: file.ending == ".json", _text(saved.read_saved)),
    (lambda file: file.ending in (".csv", ".tsv", ".tab"), read_table),
    (lambda file: file.opens(saved.OPENING), _text(saved.read_saved)),
    (lambda file: file.opens(gml.OPENING), _text(gml.read_gml)),
    (lambda file: file.opens(older_dagitty.OPENING), _text(older_dagitty.read_older)),
    (lambda file: file.opens(tetrad.FACTS_OPENING), _text(tetrad.read_facts)),
    (lambda file: file.opens(r'<\?xml|<bif\b|net\s*\{|belief network\s+"'), _refusal(_OTHER_GRAPH)),
    (lambda file: dot.opens_a_line(dot.DAGITTY_OPENING, file.start), _text(dot.read_dagitty)),
    (lambda file: dot.opens_a_line(dot.DOT_OPENING, file.start), _text(dot.read_dot)),
    (lambda file: bnlearn.is_model_string(file.body), _text(bnlearn.read_bnlearn)),
    (lambda file: dot.is_bare_graph(file.body), _text(dot.read_dagitty)),
)


def reader_of(file: File) -> Reader:
    return next((read for knows, read in READERS if knows(file)), read_table)


def read_model(path: Path, options: TableOptions) -> Model:
    file = File(path)
    if options.sheet is not None and file.ending not in (*WORKBOOKS, *R_FILES, *UNSUPPORTED):
        raise InputError(f"{option('sheet')}: {path} is no .xlsx workbook, and no R file. Leave the option out.")
    return reader_of(file)(path, options)
