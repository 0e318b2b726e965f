"""Finding the phrases of a word list in spelled text. The notation is explained in resources/words/en.toml."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from safety.policy.word_forms import BREAK, ELLIPSIS, fold, space_out, without_look_alikes

_CHOICE = re.compile(r"\(([^()]*)\)")
_SIGNS = {"^": f" {BREAK} ", "$": f" {BREAK} ", "...": f" {BREAK} {ELLIPSIS} ", "@": " @ ", "'": " ", "-": " "}
_LONGEST_GAP = 160
_KEY_LENGTH = 3


class Hit(NamedTuple):
    """A phrase that was found, at `text[start:end]`, without the spaces and breaks around it."""

    start: int
    end: int
    after_last_gap: int
    language: str
    topic: str


class _Rest(NamedTuple):
    """A phrase but for its first part. Many phrases share one."""

    after_gaps: tuple[tuple[str, ...], ...]
    language: str
    topic: str


class Phrases:
    """A set of phrases, filed under their first word. As regular expressions they would take too long to compile."""

    def __init__(self) -> None:
        # A line for each phrase: its first part, a tab, and the number of its rest. Objects would take 6 MB more.
        self._by_key: dict[str, str] = {}
        self._rests: list[_Rest] = []

    def add(self, listed: str, language: str, topic: str) -> None:
        numbers: dict[_Rest, int] = {}
        for firsts, *after_gaps in parse(listed):
            rest = _Rest(tuple(map(tuple, after_gaps)), language, topic)
            number = numbers.setdefault(rest, len(self._rests) + len(numbers))
            for first in firsts:
                key = _key_of(first)
                self._by_key[key] = f"{self._by_key.get(key, '')}\n{first}\t{number}"
        self._rests += numbers

    def find(self, spelled: str) -> Iterator[Hit]:
        for key in dict.fromkeys(key for word in spelled.split() for key in _keys_for(word)):
            if key in self._by_key:
                for line in self._by_key[key].split("\n")[1:]:
                    first, _, number = line.partition("\t")
                    if first in spelled:
                        yield from _hits(first, self._rests[int(number)], spelled)

    def occur_in(self, spelled: str) -> bool:
        return any(self.find(spelled))


def parse(listed: str) -> Iterator[list[list[str]]]:
    """For each phrase, the parts between its gaps; for each part, every way to spell it."""
    text = space_out(fold(listed))
    for sign, meaning in _SIGNS.items():
        text = text.replace(sign, meaning)
    for phrase in text.split(","):
        if phrase.strip():
            yield [_spellings(part) for part in phrase.split("~")]


def _spellings(part: str) -> list[str]:
    choices = [piece.split("/") for piece in _CHOICE.split(part)]
    spaced = (f" {' '.join(''.join(chosen).split())} " for chosen in itertools.product(*choices))
    return [without_look_alikes(spelling).removeprefix(" *").removesuffix("* ") for spelling in spaced]


def _key_of(spelling: str) -> str:
    word, space, _ = spelling.lstrip(f" {BREAK}").partition(" ")
    if not spelling.startswith(" "):
        return f"*{word[-_KEY_LENGTH:]}"
    return word if space else f"{word[:_KEY_LENGTH]}*"


def _keys_for(word: str) -> tuple[str, ...]:
    return word, f"{word[:_KEY_LENGTH]}*", f"*{word[-_KEY_LENGTH:]}"


def _hits(first: str, rest: _Rest, text: str) -> Iterator[Hit]:
    start = -1
    while (start := text.find(first, start + 1)) >= 0:
        if last_part := _last_part(rest.after_gaps, text, start, start + len(first)):
            left = text.rfind(" ", 0, start + 1)
            right = text.find(" ", last_part.stop - 1)
            found = text[left:right]
            left += len(found) - len(found.lstrip(f" {BREAK}"))
            after_last_gap = last_part.start + 1 if rest.after_gaps else left
            yield Hit(left, left + len(found.strip(f" {BREAK}")), after_last_gap, rest.language, rest.topic)


def _last_part(parts: tuple[tuple[str, ...], ...], text: str, start: int, end: int) -> range | None:
    for spellings in parts:
        places = ((text.find(spelling, end - 1, end + _LONGEST_GAP), spelling) for spelling in spellings)
        if not (found := [(place + len(spelling), place) for place, spelling in places if place >= 0]):
            return None
        end, start = min(found)
    return range(start, end)
