"""What a field's text, before and after, shows of the text that was typed into it."""

import difflib
import re
import unicodedata
from typing import Literal

Finding = Literal["arrived", "reformatted", "corrected", "unchanged", "missing", "unknown"]

_LONGEST_READ = 9_000  # readers cut a longer text off
_TYPOGRAPHY = str.maketrans("“”„«»‘’‚–—", '"""""\'\'\'--')
# A field may add these without changing the value. A dot or a comma does so only before three digits.
_ADDED_SEPARATOR = r"(?:[-/:]|[.,'](?=\d{3}(?!\d)))?"
_LEAST_SHARE_OF_WORDS = 0.5


def compare(typed: str, before: str, after: str, *, autocorrects: bool = False) -> Finding:
    typed, before, after = map(_normalised, (typed, before, after))
    if typed in after:
        return "unchanged" if after == before != typed else "arrived"
    if not typed.strip() or len(after) > _LONGEST_READ or _has_made_tags(typed, after):
        return "unknown"
    if after == before:
        return "missing"
    if re.search(_ADDED_SEPARATOR.join(map(re.escape, _essence(typed))), _essence(after)):
        return "reformatted"
    return "corrected" if autocorrects and _shares_most_words(typed, after) else "missing"


def _normalised(text: str) -> str:
    """An editor in a page keeps some spaces as unbreakable ones."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _essence(text: str) -> str:
    """Signs, decimal marks and the like stay: without them it is another value."""
    return re.sub(r"[\s()]", "", text.casefold().translate(_TYPOGRAPHY))


def _has_made_tags(typed: str, after: str) -> bool:
    """A field for tags or recipients empties itself at each separator."""
    *tags, last = re.split(r"[,;]", typed)
    return bool(tags) and after.strip() == last.strip() and not last[:1].isdigit()


def _shares_most_words(typed: str, after: str) -> bool:
    words = re.findall(r"\w+", typed.casefold())
    matcher = difflib.SequenceMatcher(None, words, re.findall(r"\w+", after.casefold()), autojunk=False)
    return sum(block.size for block in matcher.get_matching_blocks()) >= len(words) * _LEAST_SHARE_OF_WORDS
