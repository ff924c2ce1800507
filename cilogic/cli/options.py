"""The arguments and flags that several commands share. Their values are checked by the functions, once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cilogic.data.citests.registry import TESTS
from cilogic.discovery.pipeline import ALGORITHMS
from cilogic.verify.inference.classes import OVER

INPUT_HELP = "A model file (.ci), a table of data, a covariance file, a BIF network, or another tool's graph."

Input = Annotated[Path, Argument(metavar="INPUT", help=INPUT_HELP, show_default=False)]
OptionalInput = Annotated[Path | None, Argument(metavar="[INPUT]", help=INPUT_HELP, show_default=False)]
Json = Annotated[bool, Option("--json", help="Print only JSON on stdout.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Stop then, print what is known, and exit with 3.")]
Test = Annotated[
    str | None,
    Option(metavar="|".join(TESTS), help="The test on data. By default, the one that suits the columns."),
]
Alpha = Annotated[float, Option(metavar="LEVEL", help="The level of each test on data.")]
Scope = Annotated[
    str | None,
    Option(
        metavar="all|local",
        help="Try every conditioning set, or the neighbours' only. By default, all for exact facts on up to 14 variables.",
    ),
]
Solver = Annotated[str, Option(metavar="sat|cpsat", help="The back end: PySAT or CP-SAT.")]
Repair = Annotated[bool, Option("--repair", help="In a conflict, drop the labels of least total weight.")]
GraphOnly = Annotated[bool, Option("--graph-only", help="Use the input's true graph as the oracle.")]
Algorithm = Annotated[
    str,
    Option(metavar="|".join(ALGORITHMS), help="sp finds the sparsest DAG; the others are rules that label triples."),
]
Latent = Annotated[bool, Option("--latent", help="Allow hidden causes: find the sparsest ancestral graph (MAG).")]
Penalty = Annotated[
    float | None, Option(metavar="FACTOR", help="Multiply the cost of an edge under sp or --latent; more gives fewer.")
]
Definitions = Annotated[list[Path] | None, Option(metavar="FILE.cil", help="Your own definitions. Repeat it for more.")]
Variables = Annotated[int, Option("-n", metavar="N", help="The number of variables.")]
Over = Annotated[str, Option(metavar="|".join(OVER), help="The distributions, or sets of facts, to range over.")]
RealiseTime = Annotated[
    float, Option(metavar="SECONDS", help="How long to look for an example that a distribution has.")
]
Knowledge = Annotated[
    Path | None,
    Option(metavar="FILE", help="An expert's rules and facts, in .ci or Tetrad's format, or a graph to require."),
]
Seed = Annotated[int, Option(metavar="S", min=0, help="The seed of the random draws.")]
Epsilon = Annotated[
    float | None, Option(metavar="E", help="The least dependence that canonne must find; 0.1 by default.")
]
Jobs = Annotated[int, Option(metavar="J", help="The number of processes.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this dask cluster.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Write a report that works offline.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the result as .svg, .png or .pdf.")]
Style = Annotated[str, Option(metavar="evidence|plain", help="plain draws the graph alone, as for a paper.")]


def questioning(
    *,
    knowledge: Knowledge = None,
    graph_only: GraphOnly = False,
    test: Test = None,
    alpha: Alpha = 0.05,
    epsilon: Epsilon = None,
) -> None:
    """The flags that say how to question an input."""


def reading(
    *,
    columns: Annotated[str | None, Option(metavar="NAME,…", help="Use only these columns.")] = None,
    categorical: Annotated[str | None, Option(metavar="NAME,…", help="Take these columns as levels.")] = None,
    continuous: Annotated[str | None, Option(metavar="NAME,…", help="Take these columns as numbers.")] = None,
    missing: Annotated[str | None, Option(metavar="VALUE,…", help="Further codes for a missing cell.")] = None,
    separator: Annotated[str | None, Option(metavar="WORD", help="comma, semicolon, tab, bar or space.")] = None,
    decimal: Annotated[str | None, Option(metavar="point|comma", help="The decimal mark.")] = None,
    header_row: Annotated[int | None, Option(metavar="LINE", help="The line that names the columns.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
) -> None:
    """The flags that say how to read a table."""


def latex(*, as_latex: Annotated[bool, Option("--latex", help="Print LaTeX in place of the text.")] = False) -> None:
    """The flag of the commands whose result has `to_latex`."""


def common(*, time_limit: TimeLimit = None, as_json: Json = False) -> None:
    """The flags of every command."""
