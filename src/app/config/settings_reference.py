"""Writes the table of settings into the reference: python -m app.config.settings_reference docs/reference.md"""

import json
import re
import sys
from pathlib import Path
from typing import get_args

from app.config.settings import GROUPS, INFO, Bound, Settings, bound, keys_in

_HEADER = "| Key | In the window | Default | Values | Meaning |\n|---|---|---|---|---|\n"
_BOUND_WORDS: dict[Bound, str] = {"gt": "above", "ge": "from", "le": "up to"}


def table() -> str:
    """In Markdown, in the order of the settings window."""
    rows = (
        (f"`{key}`", INFO[key].label, _default(key), _values(key), INFO[key].reference or INFO[key].hint)
        for group in GROUPS
        for key in keys_in(group)
    )
    return _HEADER + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_current_table(page: str) -> str:
    """Replaces the first table under the page's Settings heading."""
    found = re.search(r"(?ms)^## Settings$.*?^((?:\|[^\n]*\n)+)", page)
    if not found:
        raise ValueError("The page has no table under a Settings heading.")
    return page[: found.start(1)] + table() + page[found.end(1) :]


def _default(key: str) -> str:
    value = getattr(Settings(), key)
    if words := INFO[key].default_in_words:
        return words.format(default=value)
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _values(key: str) -> str:
    kind = Settings.model_fields[key].annotation
    if kind is bool:
        return "`true`, `false`"
    if kind in (int, float):
        limits = [
            f"{words} {limit:,}" for name, words in _BOUND_WORDS.items() if (limit := bound(key, name)) is not None
        ]
        return ", ".join([INFO[key].unit, *limits])
    return ", ".join(f"`{choice}`" for choice in get_args(kind) if isinstance(choice, str))


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_current_table(path.read_text("utf-8")), "utf-8")
