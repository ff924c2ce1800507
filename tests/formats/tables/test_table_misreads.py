"""Tables and covariance files that are easy to misread."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import CASES, refusal

CHAIN = pd.read_csv(CASES / "chain.csv")
LINKS = (("rain", "wet"), ("slip", "wet"))
ARROWS = (("rain", "wet"), ("wet", "slip"))


def cells(source, **options):
    return cilogic.load(source, **options).content.values


def notes(source, **options):
    return " ".join(cilogic.facts(source, **options).warnings)


def links(source, **options):
    return tuple(sorted(tuple(sorted(edge)) for edge in cilogic.learn(source, **options).graph.undirected))


def saved(frame, path):
    writers = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
    if path.suffix == ".dta":
        frame.to_stata(path, write_index=False)
    elif path.suffix:
        writers[path.suffix](path, index=False)
    return path if path.suffix else frame


@pytest.mark.parametrize("name", ["capital.cov.txt", "mixed-blanks.txt", "chain.dta"])
def test_the_chain_is_found(name):
    assert links(CASES / name) == LINKS


def test_a_name_is_never_a_missing_cell(tmp_path):
    # In this sample K and CL have a partial correlation of 0.21, with p = 0.002.
    assert links(CASES / "sodium.xlsx", alpha=0.001) == (("CL", "NA"), ("K", "NA"))
    frame = pd.DataFrame({"NA": [1.5, "NA", 2.5], "null": ["?", 3.5, 0.5]})
    np.testing.assert_equal(cells(saved(frame, tmp_path / "a.xlsx")), [[1.5, np.nan, 2.5], [np.nan, 3.5, 0.5]])


@pytest.mark.parametrize(
    "text",
    [
        "a b c\n1.5\t2\tsun\n2.5\t1\tfog\n0.5\t3\tsun\n",
        "a\tb\tc\n1.5 2 sun\n2.5 1 fog\n0.5 3 sun\n",
        "a b\tc\n1.5\t2\t1\n2.5\t1\t0\n0.5\t3\t1\n",
        "a\tb\tc\n1.5\t2\t1\n2.5 1\t0\n0.5\t3\t1\n",
        "Our rain data\na\tb\tc\n1.5\t2\t1\n2.5\t1\t0\n0.5\t3\t1\n",
    ],
)
def test_spaces_and_tabs_are_all_blanks(write, text):
    assert cilogic.load(write(text, "data.txt")).variables == ("a", "b", "c")
    assert cells(write(text, "data.txt")).tolist() == [[1.5, 2.5, 0.5], [2, 1, 3], [1, 0, 1]]


def test_a_workbook_s_text_has_one_decimal_mark(tmp_path):
    frame = pd.DataFrame({"a": ["0,5", "1,25"], "b": ["1.000", "2.500"]})
    assert cells(saved(frame, tmp_path / "data.xlsx")).tolist() == [[0.5, 1.25], [1000, 2500]]


def test_a_first_row_with_numbers_and_a_level_is_no_header(write):
    assert "Add a header" in refusal("learn", write("5.1,3.5,setosa\n4.9,3.0,setosa\n7.0,3.2,other\n", "data.csv"))


def test_a_code_for_a_missing_cell_is_noticed():
    warning = notes(CASES / "sentinel.csv")
    assert "height, income" in warning and "--missing=-999." in warning
    result = cilogic.learn(CASES / "sentinel.csv", missing="-999")
    assert not result.graph.edges and "--missing" not in " ".join(result.warnings)


@pytest.mark.parametrize(
    ("column", "flag"),
    [
        ([1, 2, 3, 4, 5] * 4 + [98, 99], "--missing=98,99."),
        ([1, 2] * 10 + [9, 9], "--missing=9."),
        ([*range(0, 90000, 3000), -999], "--missing=-999."),
        (np.float32([*np.linspace(-5, 5, 20), -99.9]), "--missing=-99.9."),
        ([*range(18, 80, 3), 99, 99], None),
        ([*range(10)] * 3, None),
        ([*range(-9, 10)] * 3, None),
        ([0, 99] * 15, None),
    ],
)
def test_only_codes_that_stand_apart_get_a_warning(column, flag):
    warning = notes(pd.DataFrame({"a": column, "b": np.sin(np.arange(len(column)))}), continuous="a")
    assert flag in warning if flag else "--missing" not in warning


@pytest.mark.parametrize("ending", ["", ".csv", ".xlsx", ".parquet", ".dta"])
def test_missing_matches_by_text_and_by_value(tmp_path, ending):
    frame = pd.DataFrame(
        {
            "a": [1, -999, 2, 3],
            "b": np.float32([0.5, 1.5, -99.9, -999]),
            "c": ["n.d.", "2.5", "-999.0", "1.5"],
            "d": ["x", "-999", "n.d.", "y"],
        }
    )
    source, nan = saved(frame, tmp_path / f"data{ending}"), np.nan
    expected = [[1, nan, 2, 3], [0.5, 1.5, nan, nan], [nan, 2.5, nan, 1.5], [0, nan, nan, 1]]
    for missing in ("-999, n.d.,-99.9", [-999.0, "n.d.", -99.9]):
        np.testing.assert_equal(cells(source, missing=missing), expected)
    assert frame.a[1] == -999


def test_missing_leaves_the_codes_of_levels_alone_and_reports_a_code_that_is_absent():
    frame = pd.DataFrame({"a": [*"xyxy"], "b": [0, 1, 2, 3]})
    np.testing.assert_equal(cells(frame, missing=0), [[0, 1, 0, 1], [np.nan, 1, 2, 3]])
    assert "no cell holds 77." in notes(frame, missing="0,77")


@pytest.mark.parametrize("labels", [{"index": False}, {}, {"index_label": "variable"}])
@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (pd.read_csv(CASES / "correlations.csv", index_col=0), "a correlation matrix.*sample size"),
        (CHAIN.corr().where(np.tri(3, dtype=bool)), "a correlation matrix"),
        (CHAIN.cov(), "a covariance matrix"),
        (pd.read_csv(CASES / "adjacency.csv", index_col=0), "an adjacency matrix.*DOT"),
        (pd.read_csv(CASES / "cpdag.csv").set_axis([*"ABCDE"]), "an adjacency matrix"),
        (pd.DataFrame(np.eye(3, k=1) * 0.7, [*"abc"], [*"abc"]), "an adjacency matrix"),
        (pd.DataFrame(np.eye(4, k=1) + np.eye(4, k=-1), [*"abcd"], [*"abcd"]), "an adjacency matrix"),
    ],
)
def test_a_matrix_is_not_data(write, matrix, message, labels):
    for source in (matrix, write(matrix.to_csv(**labels), "data.csv")):
        with pytest.raises(cilogic.InputError, match=message):
            cilogic.load(source)


def test_small_tables_are_no_matrices(write):
    for rows in (
        "0,0,0\n0,1,1\n1,1,0\n",
        "1,0,1\n0,1,0\n1,0,1\n",
        "0,1,0\n0,0,1\n1,0,0\n",
        "0,1,0\n0,0,1\n0,0,0\n1,1,1\n",
    ):
        assert cilogic.load(write("a,b,c\n" + rows, "data.csv")).variables == ("a", "b", "c")
    assert len(cilogic.load(CASES / "adjacency.csv", categorical="a").variables) == 8


@pytest.mark.parametrize("style", [{}, {"sep": "\t"}, {"quoting": 2}])
def test_a_matrix_under_its_sample_size_is_a_covariance_file(write, style):
    p = [fact.p for fact in cilogic.facts(write("60\n" + CHAIN.corr().to_csv(**style), "matrix.csv")).facts]
    assert p == pytest.approx([fact.p for fact in cilogic.facts(CHAIN).facts])


@pytest.mark.parametrize("matrix", ["1\n1 2\n1 2 3\n", "1 1 1\n1 2 2\n1 2 3\n"])
def test_knowledge_may_follow_a_covariance_matrix(write, matrix):
    text = f"500\nrain wet slip\n{matrix}\n/knowledge\naddtemporal\n1 rain\n2 wet slip\n"
    assert cilogic.learn(write(text, "chain.txt")).graph.directed == ARROWS
    assert "chain.txt:10: unknown variable 'slp'" in refusal("learn", write(text[:-3] + "p\n", "chain.txt"))


def test_a_large_file_is_typed_as_a_whole(write):
    """pandas reads about a million cells at a time."""
    others = ",1" * 255
    rows = [f"01{others}\n02{others}\n" * 1100, f"x{others}\n01{others}\n" * 100]
    path = write(",".join(f"c{v}" for v in range(256)) + "\n" + "".join(rows), "data.csv")
    assert cilogic.load(path, columns="c0,c1").content.levels[0] == 3


@pytest.mark.parametrize("cell", [[1, 2], {"k": 1}])
def test_parquet_s_nested_and_empty_columns(tmp_path, cell):
    path = saved(CHAIN.assign(tags=[cell] * 60, void=None), tmp_path / "data.parquet")
    assert "column 'tags' holds lists or records" in refusal("learn", path)
    assert "set aside with no edges: void." in notes(path, columns="rain,wet,void")


@pytest.mark.parametrize(
    "text",
    [
        "tiers age < rain < wet, slip\nrequire age -> slip\nage _||_ wet\nrain _||_ wet | age\n",
        "/knowledge\naddtemporal\n1 age\n2 rain\n3 wet slip\nrequiredirect\nage slip\n",
    ],
)
def test_knowledge_may_speak_of_columns_that_are_left_out(write, text):
    frame, columns = CHAIN.assign(age=range(20, 80)), "rain,wet,slip"
    result = cilogic.learn(frame, columns=columns, knowledge=write(text))
    assert result.graph.directed == ARROWS
    assert any(warning.endswith("is not used: age.") for warning in result.warnings)
    with pytest.raises(cilogic.InputError, match="Did you mean 'age'"):
        cilogic.learn(frame, columns=columns, knowledge=write(text.replace("age", "agee")))


def test_a_table_with_no_complete_row_says_so():
    frame = CHAIN.mask(np.arange(60)[:, None] % 3 == np.arange(3))
    assert "Of the 60 rows, none is complete" in notes(frame)


@pytest.mark.parametrize("text", ["{0},{0}\n1,2\n", "a,b\n" + "1.5,2\n" * 5 + "{0},1\n", "{0},b\n1.5,2\ninf,1\n"])
def test_a_refusal_stays_short(write, text):
    path = write(text.format("x" * 2000), "data.csv")
    assert len(refusal("learn", path)) < len(str(path)) + 300
