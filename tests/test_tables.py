import pandas as pd
import pytest
from conftest import CASES, refusal

import cilogic

CHAIN = pd.read_csv(CASES / "chain.csv")


@pytest.mark.parametrize("separator", [",", "\t", ";", " "])
def test_a_file_equals_its_frame(write, separator):
    assert cilogic.learn(write(CHAIN.to_csv(sep=separator, index=False), "data.txt")) == cilogic.learn(CHAIN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "data.csv: the file is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b,c\n1,2,3\n1,2\n4,5,6\n7,8,9\n", "data.csv:3: this row has 2 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n1,2,3,4\n7,8,9\n", "data.csv:4: this row has 4 cells"),
        ("a,b,c\n1,2,3,4\n4,5,6\n1,2,3\n7,8,9\n", "data.csv:2: this row has 4 cells"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("1.5,2\n1,2\n", "Add a header"),
        ("a,b\n1.5,2\n2.5,inf\n", "row 3: column 'b' is infinite"),
    ],
)
def test_bad_tables_get_their_place_and_fix(write, text, message):
    assert message in refusal("learn", write(text, "data.csv"))
