"""The single keys that a keyboard action is made of."""

from safety import actions
from safety.actions import KeyboardAction, chord_of
from safety.actions.keys import MODIFIERS, Chord

DELETE_KEYS = ("Delete", "KP_Decimal")  # without Num Lock the second is Delete too
_PASTING = [{"ctrl", "v"}, {"super", "v"}, {"shift", "Insert"}, {"shift", "KP_0"}]


def single_key_chords(chord: Chord) -> list[Chord]:
    """Each key of a chord with all of its modifiers: Ctrl+A+B presses Ctrl+A and then Ctrl+B."""
    held = [key for key in chord if key in MODIFIERS]
    return [(*held, key) for key in chord if key not in MODIFIERS]


def keys_of(action: KeyboardAction) -> list[Chord]:
    """The distinct keys that an action presses, each with its modifiers."""
    if isinstance(action, actions.Type):
        return [chord_of(actions.Type(character)) for character in dict.fromkeys(action.text)]
    return single_key_chords(action.chord)


def is_paste_chord(chord: Chord) -> bool:
    return any(set(chord) >= pasting for pasting in _PASTING)
