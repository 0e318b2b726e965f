"""The words that the person has written to the agent, which it may give to any site."""

import re
from dataclasses import dataclass

from safety.policy import meaning
from safety.policy.cards import card_numbers

# A number keeps its separators, so that "1" and "2" do not make "1,2" one of the person's words.
_TOKEN = re.compile(r"\d+(?:[.,:/-]\d+)+|\w+|\S")
_PUNCTUATION = frozenset(".,'’-!?")
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\ud7ff]{2,}")  # scripts in which a word has no visible ends
_CLAUSE_END = re.compile(r"\n|[.,;](?=\s)|[。，、]")


@dataclass(frozen=True)
class OwnWords:
    """The person's words, without what may be a password or a card's number."""

    tokens: frozenset[str] = frozenset()

    def with_text(self, text: str) -> "OwnWords":
        for number in card_numbers(text):
            text = text.replace(number, " ")
        clauses = map(_up_to_a_secret, _CLAUSE_END.split(text))
        return OwnWords(self.tokens | set(_TOKEN.findall(" ".join(clauses).casefold())))

    def make_up(self, text: str) -> bool:
        """Whether a text has no word but these."""
        words = [token for token in _TOKEN.findall(text.casefold()) if token not in _PUNCTUATION]
        return all(map(self._has, words)) if words else not text.strip()

    def _has(self, word: str) -> bool:
        return word in self.tokens or bool(_UNSPACED.fullmatch(word) and any(word in token for token in self.tokens))


def _up_to_a_secret(clause: str) -> str:
    """A password is likely to follow the word for one."""
    names = (word for word in re.finditer(r"\w+", clause) if meaning.is_password_box(word[0]))
    return next((clause[: word.start()] for word in names), clause)
