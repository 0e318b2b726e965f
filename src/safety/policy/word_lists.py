"""The word files in resources/words, each list read when it is first needed."""

import functools
import tomllib
from importlib.resources import files

from safety.policy.word_phrases import Phrases, parse


@functools.cache
def word_files() -> dict[str, dict[str, str]]:
    """By language, then by "table.list"."""
    paths = sorted((files("resources") / "words").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".toml"): {
            f"{table}.{name}": listed
            for table, lists in tomllib.loads(path.read_text("utf-8")).items()
            for name, listed in lists.items()
        }
        for path in paths
        if path.name.endswith(".toml")
    }


@functools.cache
def phrases(prefix: str, language: str | None = None) -> Phrases:
    """One list ("box.run") or a whole table ("act."), of one language or of all."""
    found = Phrases()
    for code in [language] if language else word_files():
        for name, listed in word_files()[code].items():
            if name == prefix or (prefix.endswith(".") and name.startswith(prefix)):
                found.add(listed, code, name.partition(".")[2])
    return found


@functools.cache
def spellings(name: str, language: str) -> frozenset[str]:
    """A list without gaps or wildcards, as plain words."""
    listed = word_files()[language].get(name, "")
    return frozenset(spelling.strip() for (part,) in parse(listed) for spelling in part)
