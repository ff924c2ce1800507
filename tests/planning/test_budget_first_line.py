import cilogic
from conftest import ROOT


def test_a_budget_leads_with_the_practical_figure():
    result = cilogic.budget(ROOT / "examples" / "or3.ci")
    assert str(result).startswith(f"About {result.practical.rows:,} rows")
