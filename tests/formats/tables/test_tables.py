import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cilogic
from conftest import CASES, refusal, run_json

CHAIN = pd.read_csv(CASES / "chain.csv")
MIXED = CHAIN.assign(sky=["sun", "low cloud", "fog"] * 20, dry=CHAIN.rain[::-1].to_numpy() > 0).rename(
    columns={"wet": "温度 (°C)"}
)
MIXED.loc[7, "slip"] = np.nan


def p_values(source, **options):
    return {(fact.pair, fact.given): pytest.approx(fact.p, rel=1e-9) for fact in cilogic.facts(source, **options).facts}


@st.composite
def savings(draw, frame):
    """One table, with any mix of the habits of spreadsheets, Windows and R."""
    separator = draw(st.sampled_from(",;\t "))
    row_names = draw(st.sampled_from([None, "", False]))
    padded = separator != " " and row_names is not False and draw(st.booleans())
    saved = frame.copy()
    if padded:
        saved.insert(2, "", "")
    decimal, missing = draw(st.sampled_from(".,")), draw(st.sampled_from(["NA", "?", "*", *[""] * (separator != " ")]))
    lines = saved.to_csv(
        sep=separator, decimal=decimal, na_rep=missing, index=row_names is not None, index_label=row_names
    ).splitlines()
    if row_names == "" and separator == " ":
        lines[0] = '""' + lines[0]
    blank = separator * (saved.shape[1] - 1) if padded else ""
    lines.insert(draw(st.integers(2, len(lines))), blank)
    title = draw(
        st.sampled_from(
            [[], ["Rain"], ["Rain study, spring 2024", ""], ["Our rain data"], ["Rain study" + blank, blank]]
        )
    )
    return draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["\n", "\r\n"])).join([*title, *lines, ""])


@pytest.mark.parametrize("frame", [CHAIN, MIXED], ids=["numbers", "mixed"])
@settings(max_examples=150)
@given(data=st.data())
def test_a_table_reads_alike_however_it_was_saved(write, frame, data):
    assert p_values(write(data.draw(savings(frame)), "data.csv")) == p_values(frame)


def test_workbooks_and_parquet(tmp_path):
    MIXED.to_parquet(tmp_path / "data.parquet")
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="notes", index=False)
        MIXED.to_excel(book, sheet_name="data", startrow=2, startcol=1)
        book.sheets["data"]["A1"] = "Rain study"
    assert p_values(tmp_path / "data.parquet") == p_values(tmp_path / "data.xlsx") == p_values(MIXED)
    with pd.ExcelWriter(tmp_path / "data.xlsx", mode="a") as book:
        CHAIN.to_excel(book, sheet_name="more", index=False)
    assert "--sheet" in refusal("learn", tmp_path / "data.xlsx")
    assert p_values(tmp_path / "data.xlsx", sheet="more") == p_values(CHAIN)


@pytest.mark.parametrize(
    "style",
    ["{:,.2f}".format, lambda v: f"({-v:.2f})" if v < 0 else f"{v:.2f}", lambda v: f"{v:.2f}".replace("-", "−")],
)
def test_numbers_as_spreadsheets_show_them(write, style):
    frame = (CHAIN * 1234.5).round(2)
    assert p_values(write(frame.map(style).to_csv(index=False), "data.csv")) == p_values(frame)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ('a\tb\n"1,500"\t1\n"2,250"\t3\n999\t2\n12\t5\n', ["--decimal", "comma"]),
        ("a;b\n1.500;1\n2.250;3\n999;2\n12;5\n", ["--decimal", "point"]),
        ("a,b;c\n" + "x,y;z\nu,v;w\n" * 3, ["--separator", "comma"]),
        ("2019,2020\n1,2\n2,1\n1,1\n2,2\n", ["--header-row", "1"]),
        ("Rain study,site A\na,b\n1.5,2\n2.5,1\n1.1,1\n2.2,2\n", ["--header-row", "2"]),
        ("a,b\n" + "1,2\n2,1\n" * 5 + "more,1\n", ["--categorical", "a"]),
    ],
)
def test_two_readings_name_the_flag_that_settles_them(write, text, flags):
    assert flags[0] in refusal("learn", write(text, "data.csv"))
    assert len(run_json("learn", write(text, "data.csv"), *flags)["variables"]) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "data.csv: the file is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b,c\n1,2,3\n1,2\n4,5,6\n7,8,9\n", "data.csv:3: this row has 2 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n1,2,3,4\n7,8,9\n", "data.csv:4: this row has 4 cells"),
        ("a,b,c\n1,2,3,4\n4,5,6\n1,2,3\n7,8,9\n", "data.csv:2: this row has 4 cells"),
        ("a,b\n" + "1,2\n" * 300 + "1\n", "data.csv:302: this row has 1 cell"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("1.5,2\n1,2\n", "Add a header"),
        ("a,b\n1.5,2\n2.5,inf\n", "row 3: column 'b' is infinite"),
        ("a,b\n1.5,2\n\n2.5,3\nn.d.,4\n3.5,1\n", "row 5: column 'a' holds numbers, but this cell is 'n.d.'"),
        ("a,b\nx,2\ny,3\nTotal,5\n", "data.csv:4: the last row says 'Total'"),
        ("a,b\n1,2\n".encode("utf-16"), "Save the file as UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_tables_get_their_place_and_fix(write, text, message):
    assert message in refusal("learn", write(text, "data.csv"))


def test_flags_choose_columns_and_state_types():
    frame = pd.DataFrame({"a,b": np.arange(40) % 5, "c": np.arange(40) % 3, "d": np.arange(40) ** 2})
    assert cilogic.learn(frame).source.test == "mixed"
    assert cilogic.learn(frame, columns='c,"a,b"').variables == ("c", "a,b")
    assert cilogic.learn(frame, continuous=["a,b", "c"]).source.test == "fisherz"
    assert cilogic.learn(frame, categorical="d").source.test == "chi2"
    assert "Did you mean 'rain'" in refusal("learn", CASES / "chain.csv", "--columns", "Rain,wet")


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*'ab12.,;\t "\n\n\n-?', "1.5", "2,5", "\r\n", "a,b\n", "1,2\n", "\0"]), max_size=30))
def test_any_text_gives_a_table_or_a_clear_error(write, pieces):
    path = write("".join(pieces), "data.csv")
    try:
        assert cilogic.load(path).variables
    except cilogic.InputError as error:
        assert str(error).startswith(str(path))


def test_every_public_table_and_knowledge_file(public_data):
    for folder in (public_data / "tetrad-examples").iterdir():
        files = sorted(folder.glob("*.txt"))
        knowledge = next((file for file in files if "knowledge" in file.name), None)
        for file in (
            file
            for file in files
            if not any(word in file.name for word in ("readme", "knowledge", "graph", "spartina"))
        ):
            assert cilogic.learn(file).dag
            if folder.name == "abalone":
                assert "Did you mean" in refusal("learn", file, "--knowledge", knowledge)
            elif knowledge:
                assert cilogic.learn(file, knowledge=knowledge).dag
