"""Thunar's status bar, whose texts here are as its own translations give them."""

import pytest

pytest.importorskip("jeepney")

from safety.desktop.accessibility.atspi.file_view import selection_in_status_bar
from safety.desktop.elements import Selection


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"a "b".txt" | 2 bytes | link to "c"', Selection(('a "b".txt',), 1)),
        ("'brief.odt' | 2 bytes", Selection(("brief.odt",), 1)),
        ("Selection: 1 folder | 499 files: 69.7 KiB (71413 bytes)", Selection((), 500)),
        ("Selection: 3 files: 24 bytes | Last Modified: 12/29/2026", Selection((), 3)),
        ("Auswahl. 2 Ordner | 3 Dateien: 24 Bytes", Selection((), 5)),
        ("선택: 폴더 2개", Selection((), 2)),
        ("1 folder | 5 files: 69.7 KiB (71413 bytes) | Free space: 23.5 GiB", Selection()),
        ("", Selection()),
    ],
)
def test_what_the_status_bar_says_is_selected(text, expected):
    assert selection_in_status_bar(text, None) == expected


def test_names_come_from_the_disk_only_if_all_files_are_selected(tmp_path):
    (folder := tmp_path / "letters").mkdir()
    for name in ("b", "a", "c"):
        (folder / name).touch()
    assert selection_in_status_bar("Selection: 3 files", folder).names == ("a", "b", "c")
    assert selection_in_status_bar("Selection: 2 files", folder).names == ()
