import pytest

from app.config.settings import Settings
from tests.reference_tables import TABLES, settings_table, with_table
from tests.support.folders import ROOT


@pytest.mark.parametrize(("name", "heading"), TABLES)
def test_the_manual_has_the_current_table(name, heading):
    page = (ROOT / "docs" / name).read_text("utf-8")
    assert with_table(page, heading, TABLES[name, heading]()) == page, "run: python -m tests.reference_tables"


def test_only_the_table_under_that_heading_is_replaced():
    page = "## Commands\n\n| a |\n\n## Settings\n\nWords.\n\n{}\nMore.\n\n| b |\n"
    assert with_table(page.format("| old |\n|---|\n"), "Settings", "| new |\n") == page.format("| new |\n")


def test_no_setting_is_left_out():
    assert all(f"| `{key}` |" in settings_table() for key in Settings.model_fields)
