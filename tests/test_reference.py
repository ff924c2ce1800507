"""The pages of the reference that come from the source."""

import runpy

from conftest import ROOT


def test_the_generated_pages_are_current():
    pages = runpy.run_path(ROOT / "docs" / "generate.py")["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text() != text] == [], "run python docs/generate.py"
