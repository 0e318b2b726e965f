import pytest
from hypothesis import given
from hypothesis import strategies as st

from safety.actions.keys import parse_chord, spell


@pytest.mark.parametrize(
    ("spellings", "chord"),
    [
        (["alt+f4", "Alt+F4", "F4+alt", "Alt_L+F4", " alt + F4 "], ("alt", "F4")),
        (["ctrl+w", "Control_R+W", "CTRL+W"], ("ctrl", "w")),
        (["super+q", "cmd+q", "Meta_L+q", "win+Q"], ("super", "q")),
        (["ctrl++", "ctrl+plus", "++ctrl"], ("ctrl", "+")),
        (["Return", "enter", "ENTER"], ("Return",)),
        (["Page_Down", "pagedown", "Next"], ("Page_Down",)),
        (["space", " "], (" ",)),
        (["A"], ("A",)),
        (["я"], ("я",)),
    ],
)
def test_every_spelling_gives_one_chord(spellings, chord):
    assert {parse_chord(text) for text in spellings} == {chord}


@pytest.mark.parametrize("text", ["", "ctrl+", "+a", "hyperspace", "ctrl a", "\x1b", "Caps_Lock", "a+b+c+d+e+f+g"])
def test_what_is_no_chord_is_refused(text):
    with pytest.raises(ValueError):
        parse_chord(text)


@given(st.lists(st.sampled_from(["ctrl", "Alt_L", "+", " ", "a", "Z", "F4", "ß", "İ", "_", ""])).map("+".join))
def test_a_chord_reads_back_as_itself(text):
    try:
        chord = parse_chord(text)
    except ValueError:
        return
    assert parse_chord("+".join(chord)) == chord


def test_chords_are_spelt_as_on_a_keyboard():
    spelt = [spell(parse_chord(text)) for text in ("k+shift+alt+ctrl", "enter", "pgdn", "ctrl+space", "a")]
    assert spelt == ["Ctrl+Alt+Shift+K", "Enter", "Page Down", "Ctrl+Space", "a"]
