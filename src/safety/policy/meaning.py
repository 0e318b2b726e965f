"""What a control's name or a dialog's text means, in every language of resources/words at once. A heuristic."""

import re
from typing import Literal, NamedTuple, get_args

from safety.policy.word_forms import BREAK, ELLIPSIS, readings, spell, spell_name
from safety.policy.word_grammar import acts_commanded, acts_mentioned, is_affirmed
from safety.policy.word_lists import phrases

# The gravest first.
Kind = Literal["buy", "money", "delete", "discard", "send", "share", "agree", "account", "install", "upload", "quit"]

_SENTENCE_END = re.compile(r"(?<=[?？。])|(?<=[.!]\s)")


class Meaning(NamedTuple):
    """The kind of act that some words stand for."""

    kind: Kind
    is_permanent: bool = False


def preload() -> None:
    """Reads the largest word lists, which would otherwise hold up the first action that needs them."""
    meaning_of("OK")


def meaning_of(name: str) -> Meaning | None:
    """For a button, menu item, link or checkbox. When several apply, the gravest."""
    for spelled in map(spell_name, readings(name)):
        if meaning := _gravest(acts_commanded(spelled), spelled):
            return meaning
    return None


def meaning_of_answer(name: str, question: str) -> Meaning | None:
    """For a button in a dialog whose title and text are `question`."""
    answer = spell_name(name)
    text = spell(question)
    if own := meaning_of(name):
        asked = _gravest(acts_mentioned(text), text)
        is_permanent = (asked is not None and asked.is_permanent) or (own.kind == "delete" and _is_for_ever(text))
        return Meaning(own.kind, own.is_permanent or is_permanent)
    if _opens_with("answer.no", answer):
        return Meaning("discard") if _offers_to_save(text) else None
    if _opens_with("answer.close", answer):
        return Meaning("discard") if _offers_to_save(text) or _has("dialog.unsaved", text) else None
    if _is_all("answer.noted", answer) and _is_notice(text):
        return None
    if _opens_with("answer.yes", answer) and _offers_to_save(questions := _questions_in(question)):
        # The small print under an offer to save tells what No would do.
        return _gravest(acts_mentioned(questions) - {"quit"}, questions)
    return _asked(text) if is_affirmative(name) or _is_all("answer.verb", answer) else None


def is_affirmative(name: str) -> bool:
    spelled = spell_name(name)
    return _opens_with("answer.yes", spelled) or _opens_with("answer.go_on", spelled)


def is_saving(name: str) -> bool:
    return _has("dialog.save", spell_name(name))


def is_close(name: str) -> bool:
    return _opens_with("answer.close", spell_name(name))


def is_trash(name: str) -> bool:
    """The trash as a place, where a drop deletes."""
    return _opens_with("place.trash", spell_name(name))


def mentions_trash(words: str) -> bool:
    return _has("place.to_trash", spell(words))


def says_for_ever(words: str) -> bool:
    return _is_for_ever(spell(words))


def is_launch(name: str) -> bool:
    """Whether a file manager's control says that it runs a file."""
    return _has("file.launch", spell_name(name))


def is_open(name: str) -> bool:
    return _is_all("file.open", spell_name(name))


def is_about_opening(title: str) -> bool:
    return _has("file.open", spell(title)) or _has("file.choose_program", spell(title))


def is_message_box(words: str) -> bool:
    """Whether a field's name or placeholder says that Enter sends."""
    return _names("message", spell(words.replace("#", " to ").replace("@", " to ")))


def is_password_box(words: str) -> bool:
    """Whether a field's name asks for a password, PIN, one-time code or card security code."""
    return _names("password", spell(words))


def is_run_box(words: str) -> bool:
    """Whether a window's title or a field's name is that of a run dialog or command prompt."""
    spelled = spell(words)
    return _is_all("place.run_alone", spelled) or _opens_with("place.run", spelled)


def is_console(words: str) -> bool:
    """Whether a window's title or a field's name is that of a developer console."""
    spelled = spell(words)
    return _is_all("place.console_alone", spelled) or _opens_with("place.console", spelled)


def is_open_dialog(title: str) -> bool:
    """Whether a dialog with this title picks an existing file."""
    return _names("open", spell(title))


def is_filler(word: str) -> bool:
    """Whether a word of a confirmation says nothing of what is at stake."""
    return _is_all("dialog.filler", spell(word))


def widening_words(text: str) -> set[str]:
    """Its words for "also" and "all"."""
    spelled = spell(text)
    return {spelled[hit.start : hit.end] for hit in phrases("dialog.wider").find(spelled)}


def _gravest(acts: set[str], spelled: str) -> Meaning | None:
    if "destroy" in acts or ("delete" in acts and _is_for_ever(spelled)):
        return Meaning("delete", is_permanent=True)
    return next((Meaning(kind) for kind in get_args(Kind) if kind in acts), None)


def _asked(text: str) -> Meaning | None:
    if meaning := _gravest(acts_mentioned(text), text):
        return meaning
    if _has("dialog.unsaved", text) or _has("dialog.irreversible", text):
        return Meaning("discard")
    return None


def _questions_in(text: str) -> str:
    """The sentences that end in a question mark, or else all of them."""
    return spell(" ".join(part for part in _SENTENCE_END.split(text) if part.endswith(("?", "？"))) or text)


def _offers_to_save(text: str) -> bool:
    """Of a document: declining to save a password loses nothing."""
    # Both, because a document's own name may hold either word.
    is_of_password = _has("place.password", text) and "account" in acts_mentioned(text)
    return is_affirmed("dialog.save", text) and not is_of_password


def _is_notice(text: str) -> bool:
    return " ? " not in text and _has("dialog.notice", text) and not _has("dialog.pending", text)


def _is_for_ever(spelled: str) -> bool:
    return _has("dialog.for_ever", spelled) or _has("dialog.irreversible", spelled)


def _names(thing: str, spelled: str) -> bool:
    return _has(f"place.{thing}", spelled) and not _has(f"except.{thing}", spelled)


def _has(word_list: str, spelled: str) -> bool:
    return phrases(word_list).occur_in(spelled)


def _opens_with(word_list: str, spelled: str) -> bool:
    return any(hit.start == len(f" {BREAK} ") for hit in phrases(word_list).find(spelled))


def _is_all(word_list: str, spelled: str) -> bool:
    whole = spelled.strip(f" {BREAK}{ELLIPSIS}")
    return any(spelled[hit.start : hit.end] == whole for hit in phrases(word_list).find(spelled))
