"""The report of `budget`."""

from cilogic.commands.budget import text as budgeting
from cilogic.commands.budget.picture import budget_chart, compared_figures
from cilogic.commands.budget.result import BudgetRecord
from cilogic.report.html import embedded, page


def budget_page(result: BudgetRecord, command: str) -> str:
    figures = compared_figures(result)
    return page(
        "budget",
        result,
        command,
        headline=budgeting.headline(result),
        picture=embedded(budget_chart(figures)) if figures else None,
        figures=figures,
        budgeting=budgeting,
    )
