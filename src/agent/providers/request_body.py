"""A request as JSON. Its pictures are put in afterwards, since an encoder takes milliseconds over each megabyte."""

import json
from collections.abc import Iterable
from secrets import token_hex

from agent.provider import RequestTooLarge
from safety.view.picture import Picture

MAX_BYTES = 10_000_000
_MARK = token_hex(16)  # which no text can hold by chance


def base64_of(picture: Picture) -> str:
    """A stand-in, for a body that goes through encode()."""
    return f"{_MARK}{picture.name}{_MARK}"


def as_items(items: Iterable[object]) -> bytes:
    """For `earlier`."""
    return "".join(f"{_as_json(item)}," for item in items).encode()


def encode(body: object, pictures: Iterable[Picture], earlier: bytes = b"") -> bytes:
    """`earlier` goes at the start of the body's first list."""
    by_name = {picture.name.encode(): picture for picture in pictures}
    parts = _as_json(body).encode().split(_MARK.encode())
    parts[0] = parts[0].replace(b"[", b"[" + earlier, 1)
    parts[1::2] = [by_name[name].base64.encode() for name in parts[1::2]]
    if sum(map(len, parts)) > MAX_BYTES:
        raise RequestTooLarge("The conversation has grown too large. Start a new session for what is left to do.")
    return b"".join(parts)


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
