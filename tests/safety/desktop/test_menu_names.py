import pytest

from safety.desktop.x11 import program_names

ENTRIES = {
    "firefox-esr": "Name=Firefox ESR",
    "org.gnome.Calculator": "Name=Calculator\nName[de]=Taschenrechner",
    "notes_notes": "Name=Quick Notes",
    "tint2": "Name=Tint2",
    "broken": "no entry at all",
}


@pytest.fixture(autouse=True)
def menu(tmp_path, monkeypatch):
    for stem, lines in ENTRIES.items():
        (tmp_path / f"{stem}.desktop").write_text(f"[Desktop Entry]\n{lines}\n")
    monkeypatch.setattr(program_names, "_menu_entries", lambda: sorted(tmp_path.iterdir()))
    monkeypatch.setenv("LANG", "de_DE.UTF-8")


@pytest.mark.parametrize(
    ("window_class", "name"),
    [
        ("Firefox-esr", "Firefox ESR"),
        ("gnome-calculator", "Taschenrechner"),
        ("Notes", "Quick Notes"),
        ("Tint2", "the desktop's panel"),
        ("broken", "Broken"),
        ("org.example.some_tool", "Some tool"),
        ("", ""),
    ],
)
def test_a_program_goes_by_the_name_in_its_menu_entry(window_class, name):
    assert program_names.menu_name.__wrapped__(window_class) == name
