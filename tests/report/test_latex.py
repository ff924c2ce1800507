"""`--latex`: what the fragments say, and that pdflatex prints every name as text."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from itertools import pairwise, product

import pytest
from matplotlib.figure import Figure

import cilogic
from cilogic.commands.check.latex import check_latex
from cilogic.commands.find.latex import find_latex
from cilogic.commands.find.result import FindRecord
from cilogic.commands.implies.latex import implies_latex
from cilogic.commands.implies.result import AxiomStep, EntropyStep, ImplicationProof, ImpliesRecord, SetFact
from cilogic.commands.prove.latex import prove_latex
from cilogic.commands.prove.result import Proof, ProveRecord
from cilogic.report.latex.escaping import DEPENDENT, INDEPENDENT, sentence, text
from cilogic.report.latex.models import model_blocks
from cilogic.report.pictures.drawing import paint
from cilogic.report.pictures.examples import example_scenes
from conftest import refusal, run

AWKWARD = ["[a]_b^c & 5% #1", r"\errmessage{x}}$~", "^^5cbad \"q\" 'r' `s`", "*two\n\nlines -- <|>", "höhe→β⊥中"]
QUOTED = [json.dumps(name) for name in AWKWARD]
LINEAR = "A = normal()\nB = -2*A + normal(variance=1/2)\nC = A - 3*(A + B) - B/3 + normal(mean=1)\n"
FACTS = "variables A, B, C\nA _||_ B | C\notherwise dependent\ngraph A -> B, C\n# H is the graph B -> A -> C, B -> C\n"
CASES = "X1 = choice([0, 1, 2])\nX2 = (1 if X1 == 2 else bernoulli(1/3), X1, X1, X1, X1)\nX3 = X2[0]\n"
TABLE = f"table {QUOTED[0]}, {QUOTED[3]}\n{QUOTED[1]} 0 1/4\n[x] 1 3/4\n"


@dataclass(frozen=True)
class Implies(ImpliesRecord):
    __str__ = implies_latex


@dataclass(frozen=True)
class Prove(ProveRecord):
    __str__ = prove_latex


@dataclass(frozen=True)
class Find(FindRecord):
    __str__ = find_latex


def fact(left, right, given="", *, independent=True, origin="premise"):
    return SetFact((tuple(left), tuple(right)), tuple(given), independent, origin)


def plain(latex):
    """Undo the markup of facts and simple names."""
    latex = str(latex).replace(INDEPENDENT, "⊥").replace(DEPENDENT, "not ⊥").replace(r"\mid", "|").replace("$", "")
    return re.sub(r"\\text\{(\w+)\}", r"\1", latex)


def by_contraction():
    premises, claim = (fact("A", "B", "C"), fact("A", "C")), fact("A", "BC", origin="claim")
    step = AxiomStep("contraction", (premises[0], fact("C", "A")), claim)
    return Implies("discrete", claim, "proved", ImplicationProof("axioms", (step,), "semigraphoid", premises))


def by_entropy(contradicts=None):
    premise = fact("A", "BC")
    terms = (EntropyStep(premise, "1"), EntropyStep(fact("A", "C", "B", independent=None, origin="shannon"), "-1"))
    claim = fact("B", "C", origin="claim") if contradicts else fact("A", "B", origin="claim")
    return Implies("discrete", claim, "proved", ImplicationProof("entropy", terms, "discrete", (premise,), contradicts))


def awkward_check():
    chain = ", ".join(f"{a} -> {b}" for a, b in pairwise(QUOTED))
    return cilogic.check(
        cilogic.parse(f"graph {chain}, {QUOTED[0]} -> {QUOTED[2]}\n{QUOTED[0]} _||_ {QUOTED[1]}\notherwise dependent"),
        only="markov,adjacency_faithful,semigraphoid",
    )


def test_the_flag_prints_the_method_s_fragment(write):
    path = write("X = bernoulli(1/2)\nY = bernoulli(1/2)\nZ = X ^ Y")
    outcome = run("check", path, "--only", "markov,faithful", "--latex")
    assert outcome.stdout == cilogic.check(path, only="markov,faithful").to_latex() + "\n"
    assert outcome.stdout.startswith("% Needs \\usepackage{amsmath,tikz}\n")
    assert r"\item[{faithful}] fails: " in outcome.stdout
    assert (outcome.stdout.count(r"\node"), outcome.stdout.count(r"\draw[-stealth]")) == (3, 2)
    assert "Give only one" in refusal("check", path, "--latex", "--json")


def test_a_derivation_cites_its_steps_by_number():
    shown = plain(by_contraction())
    assert "over all semigraphoids" in shown
    assert r"\item[1.] A ⊥ B | C \quad (premise)" in shown
    assert r"\item[3.] A ⊥ B, C \quad (contraction, from 1 and 2)" in shown


@pytest.mark.parametrize("contradicts", [None, fact("A", "B", independent=False)])
def test_an_entropy_proof_is_the_chain_rule(contradicts):
    shown = " ".join(plain(by_entropy(contradicts)).split())
    assert r"I(A ; B) ={} & I(A ; B, C) \\ & - I(A ; C | B)" in shown
    assert "The premises give I(A ; B, C) = 0." in shown
    assert "which is A ⊥ B." in shown
    assert ("contradicts A not ⊥ B" in shown) == bool(contradicts)


def test_equations_keep_their_brackets_and_signs():
    shown = plain("\n".join(model_blocks(LINEAR)))
    assert r"B &= -2 \cdot A + \mathcal{N}(0, \frac{1}{2})" in shown
    assert r"C &= A - 3 \cdot \left(A + B\right) - \frac{B}{3} + \mathcal{N}(1, 1)" in shown


def test_a_table_keeps_its_order_of_columns():
    assert r"0 & 1 & 1/4 \\" in "\n".join(model_blocks("table B, A\n0 1 1/4\n1 1 3/4"))


def test_an_abstract_example_says_so_and_draws_every_graph():
    for result in Find("any", 3, FACTS), Prove("any", (Proof("claim", "refuted_abstractly", 3, None, FACTS, "why"),)):
        shown = plain(result)
        assert "No distribution with these facts was found" in shown
        assert r"\item A ⊥ B | C" in shown
        assert (shown.count(r"\begin{tikzpicture}"), shown.count(r"\draw")) == (2, 4)


def test_a_numbered_name_is_mathematics():
    assert sentence('X1 and X12, not CO2, X1.ci or "a X1"').count("$") == 4
    shown = "\n".join(model_blocks("X1 = bernoulli(1/2)\nX12 = (X1, (X1 + 1) % 2 ^ bernoulli(1/4))\nY = X12[1]"))
    assert r"X_{12} &= \bigl(X_1,\ \left(\left(X_1 + 1\right) \bmod 2\right) \oplus" in plain(shown)
    assert "Y} &= X_{12}[" in shown and "{$X_1$};" in shown and "X1" not in shown


def test_every_graph_has_the_same_layout():
    model, reason = (
        "graph X1 -> X2 -> X3, X4\n# K is the graph X4 -- X1, X2, X3\n",
        "H is X3 → X2, X3 → X1; H is Markov",
    )
    figures = "\n".join(model_blocks(model, True, reason)).split(r"\begin{tikzpicture}")[1:]
    assert [figure.count(r"\draw") for figure in figures] == [2, 1, 2]
    assert len({tuple(re.findall(r"\\node.*", figure)) for figure in figures}) == 1
    routes = [re.findall(r"\([\d.]+,[\d.]+\)", line) for line in re.findall(r"\\draw.*", "".join(figures))]
    assert routes[3] == routes[1][::-1]
    places = [paint(Figure(), scene, "svg").nodes for scene in example_scenes(model, reason).values()]
    assert places[0] == places[1] == places[2]


def test_the_graph_in_a_reason_and_an_algorithm_s_run_are_shown():
    assert cilogic.prove("sgs_minimal(G) implies p_minimal(G)", n=3).to_latex().count(r"\begin{tikzpicture}") == 2
    result = cilogic.prove("markov(G) and adjacency_faithful(G) implies recovers(G)", n=3, algorithm="pc")
    before, heard = result.to_latex().split("heard in turn")
    assert before.count(r"\begin{tikzpicture}") == 2 and "The algorithm returned $X_" in before
    assert heard.count(r"\mbox") == len(result.results[0].trace)


def test_closed_facts_and_experiments_are_worded():
    shown = "\n".join(model_blocks("A _||_ B, C\notherwise closed\ngraph A, B -> C\nintervene B"))
    assert "follows by the semigraphoid axioms" in shown and "An experiment sets B." in shown


def test_no_name_brings_a_command_or_an_open_group():
    for name in AWKWARD:
        assert text(name).isascii()
        bare = re.sub(r"\\[#$%&_{}]", "", text(name))
        assert not re.search(r"\\errmessage|[%&#_^~\n]", bare)
        assert bare.count("{") == bare.count("}")
    assert plain(sentence('"a not ⊥ b" not ⊥ c')).count("not ⊥") == 2
    assert sentence('"a not ⊥ b" not ⊥ c').count(DEPENDENT) == 1


def has_tikz():
    return (
        shutil.which("pdflatex") and subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True, check=False).stdout
    )


@pytest.mark.skipif(not has_tikz(), reason="needs pdflatex and TikZ")
@pytest.mark.parametrize("encoding", ["OT1", "T1"])
def test_pdflatex_compiles_every_kind_of_fragment(tmp_path, encoding):
    claim = fact(AWKWARD[:2], AWKWARD[2:3], AWKWARD[3:], origin="claim")
    long_table = "table A, B\n" + "".join(f"{a} {b} 1/81\n" for a, b in product(range(9), repeat=2))
    proofs = (Proof("a_b", "proved", 4), Proof("c", "refuted", 3, None, LINEAR, "A not ⊥ B | C; G is A → B"))
    results = [
        by_contraction(),
        by_entropy(),
        Implies("positive", claim, "refuted", None, TABLE, warnings=("100% \\odd",)),
        Implies("dag", claim, "refuted", None, f"graph {' -> '.join(QUOTED[:3])}\n"),
        Implies("gaussian", claim, "unknown", complete=False),
        Implies("dag", claim, "proved", ImplicationProof("solver", (), "dag", ())),
        Prove("semigraphoid", proofs),
        Find("semigraphoid", 3, count=22),
        *(
            Find("any", 3, model)
            for model in (FACTS, long_table, "X = bernoulli(1/2)\nY = X ^ bernoulli(0.1) % 2\n", CASES)
        ),
    ]
    every_character = " ".join(
        text(chr(code)) for code in [*range(0x180), *range(0x391, 0x3CA), *range(0x2070, 0x208A)]
    )
    body = "\n\n".join([check_latex(awkward_check()), *map(str, results), every_character])
    preamble = rf"\documentclass{{article}}\usepackage[{encoding}]{{fontenc}}\usepackage{{amsmath,tikz}}"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n", encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")


@pytest.mark.skipif(not has_tikz(), reason="needs pdflatex and TikZ")
def test_a_fragment_compiles_alone(tmp_path):
    (tmp_path / "alone.tex").write_text(str(Find("any", 3, FACTS)), encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "alone.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0 and "(1 page" in done.stdout, done.stdout[-2000:]
