"""Text that is no definition gets its place, and the words of kinds stay free as names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cilogic
from cilogic.logic.library import read_definitions
from cilogic.logic.reading.parser import parse_formula
from conftest import ROOT, refusal

EXAMPLE = ROOT / "examples" / "example1.ci"


WORDS = "define theorem a b G H C i j : dag , ( ) | + forall exists count where without not and iff in"


WORDS += " = < 3 {} true indep markov edges \n"


def status(claim, n=3, **options):
    return cilogic.prove(claim, n=n, realise_time=0, **options).results[0].status.split("_")[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define a(G: dag): markvo(G)", "1:19: unknown name 'markvo'. Did you mean 'markov'?"),
        ("define a: b\ndefine b: a", "2:11: 'a' is defined through itself (a -> b -> a)"),
        ("define a: forall i: markov(i)", "1:28: expected a graph, but 'i' gives a variable"),
        ("define a: markov", "'markov' takes 1 argument, not 0. Write `markov(G)`"),
        ("define a: true impiles true", "1:16: unexpected 'impiles'. Did you mean 'implies'?"),
        ("define a: forall M: mag markov(M)", "1:25: unexpected 'markov'. Expected `,` or `:`"),
        ("define a: true and", "the text ends too soon"),
        ("define a: true & true", "1:16: unexpected '&'"),
        ("define markov: true", "built-in assumption"),
        ("define a: forall i, j: forall C: indep(i, j | C) or true", "1:34: a statement needs two different variables"),
        ("define a:\n  forall i: true\n  and false", "3:3: this line belongs to the `forall` on line 2"),
        ("define a: " + "(true and " * 5_000 + "true" + ")" * 5_000, "the limit of 60"),
        ("define a: " + "not " * 10_000 + "true", "the limit of 60"),
        ("".join(f"define d{n}: d{n + 1}\n" for n in range(900)) + "define d900: true", "the limit of 120"),
        ("define d0: true\n" + "".join(f"define d{n + 1}: d{n}\n" for n in range(900)), "the limit of 120"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_definitions_get_their_line_and_column(write, text, message):
    assert message in refusal("check", EXAMPLE, "--definitions", write(text, "mine.cil"))


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=9))
def test_any_text_gives_definitions_or_a_clear_error(words):
    try:
        assert "a" in read_definitions("define a(G: dag): " + " ".join(words), "text")
    except cilogic.InputError as error:
        assert str(error).startswith("text:")


def test_the_words_for_mags_are_still_free(write):
    words = "define mag: true\ndefine like: mag\ndefine bidirected(G: dag, i, j): like and arrow(G, i, j)\n"
    assert status("forall i, j: bidirected(G, i, j) iff arrow(G, i, j)", definitions=write(words, "a.cil")) == "proved"
    assert status("forall U: ug: forall i: mag", definitions=write(words, "a.cil")) == "proved"


def test_the_words_for_undirected_graphs_are_still_free(write):
    words = "define ug: true\ndefine graph: forall i: ug\ndefine size(C): false\ndefine edge: (forall i: graph)\n"
    assert status("edge and forall C: not size(C)", definitions=write(words, "own.cil")) == "proved"


def test_brackets_alone_are_no_nesting():
    assert parse_formula("(" * 10_000 + "true" + ")" * 10_000, "formula")[1].operator == "true"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("forall M: mag: mag", ["mag"]),
        ("forall M: mag  # a comment\n  : (forall i: mag)", ["mag", "variable"]),
        ("forall M: mag, H: like M where like: count(i: ug) = 0", ["mag", "graph", "variable"]),
        ("forall i where exists M: mag: p: q", ["variable", "mag"]),
        ("forall i where exists C: mag: q", ["variable", "set"]),
        ("forall i where exists C: mag: forall U: ug: q", ["variable", "set", "ug"]),
        ("forall i where exists U: ug: exists C: mag: q", ["variable", "ug", "set"]),
        ("forall i where exists M: mag: p: forall j where exists C: ug: q", ["variable", "mag", "variable", "set"]),
    ],
)
def test_a_colon_declares_a_kind_unless_a_quantifier_needs_it(text, kinds):
    def bound_in(node):
        return [binder.type for binder in node.binders] + [kind for part in node.operands for kind in bound_in(part)]

    assert bound_in(parse_formula(text, "formula")[1]) == kinds
