import pytest

import cilogic
from conftest import refusal
from oracles import brute


def independencies(text):
    return {brute.key(*fact.pair, fact.given) for fact in cilogic.facts(cilogic.parse(text)).facts if fact.independent}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1_||_2|3", "12|3"),
        ("1 ⊥ 2, 3 | 4  # a comment", "12|4 12|34 13|4 13|24"),
        ("1 _||_ 2\n1 _||_ 3 | 2", "12| 13|2"),
        ("GRAPH 1 → 2 -> 3", "13|2"),
        ("graph 1 -> 2 <- 3\nMarkov\n1 _||_ 2", "13| 12|"),
        ("graph 1 -> 2 <- 3\notherwise dependent\n1 _||_ 2", "12|"),
        ("graph 1, 2\notherwise dependent", ""),
        ("variables 3\ngraph 1 -> 2", "13| 13|2 23| 23|1"),
        ("graph 1 -> 2 -> 3\nmarkov\n1 _||_ 2\notherwise closed", "12| 12|3 13| 13|2"),
    ],
)
def test_what_a_file_states(text, expected):
    assert independencies(text) == brute.short(expected)


def test_names_in_any_script_or_in_quotes():
    model = cilogic.parse('variables वर्षा, 温度, x.1, "graph", "a,b #c", "\\u001b[2J"')
    assert model.variables == ("वर्षा", "温度", "x.1", "graph", "a,b #c", "\x1b[2J")
    assert "\x1b" not in str(cilogic.learn(model))


def test_new_words_are_still_names():
    assert cilogic.parse("kind _||_ closed | pag").variables == ("kind", "closed", "pag")
    assert cilogic.parse("table A B\nkind pag 1/2\nkind mag 1/2").variables == ("A", "B")


def test_a_file_saved_on_windows(write):
    assert cilogic.load(write("\ufeffgraph A -> B\r\n\r\nmarkov\r\n", "MODEL.CI")).variables == ("A", "B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "model.ci: the model is empty"),
        ("graph A -> B\ngrahp B", "model.ci:2: 'grahp B' is neither a fact"),
        ("A -> B", "Start the line with `graph`"),
        ("graph A ->", "model.ci:1: expected a name after"),
        ("A _||_ B | C D", "model.ci:1:14: expected a comma"),
        ("variables Smoking, B\nSmokng _||_ B", "model.ci:2: unknown variable 'Smokng'. Did you mean 'Smoking'?"),
        ("variables Rain, Wet\ngraph Rain -> wet", "Did you mean 'Wet'?"),
        ("graph A -> B -> C\ngraph C -> A", "model.ci:2: the graph has the cycle A -> B -> C -> A"),
        ("graph A -> A", "cycle A -> A"),
        ("graph A <-> A", "to itself"),
        ("A _||_ B, C\nB not _||_ A", "model.ci:2: 'A _||_ B' is stated both ways, here and on line 1"),
        ("graph A, B\nmarkov\nA not _||_ B", "contradicts `markov` on line 2"),
        ("graph A -> B\nA _||_ B", "Add `markov`"),
        ("markov\nA _||_ B", "Add a `graph` line"),
        ("A _||_ B\notherwise closed\notherwise dependent", "model.ci:3: 'otherwise dependent' contradicts line 2"),
        ("A _||_ B\nA _||_ C | B\nA not _||_ C\notherwise closed", "model.ci:4: "),
        ("kind pag\nA _||_ B", "Add a `graph` line"),
        ("kind pag\nkind mag\ngraph A -> B", "contradicts `kind pag`"),
        ("kind pag\ngraph A -> B\notherwise dependent", "a PAG is a class"),
        ("A _||_ B | A", "'A' appears twice"),
        ("A not _||_ B, C", "two single variables"),
        ("A _||_ " + ", ".join(brute.names(40)), "past the limit of 14"),
        ("graph Höhe -> B".encode("latin-1"), "Save the file as UTF-8"),
    ],
)
def test_bad_files_get_their_place_and_fix(write, text, message):
    assert message in refusal("learn", write(text))
