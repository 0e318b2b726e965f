"""Messages on a private socket between two of Handrail's processes. Each is its length, and then its pickle."""

import asyncio
import pickle
import struct

_LENGTH = struct.Struct("=I")


def encode(message: object) -> bytes:
    body = pickle.dumps(message)
    return _LENGTH.pack(len(body)) + body


class Decoder:
    """Splits a stream of bytes into messages."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[object]:
        self._buffer += data
        messages = []
        while len(self._buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
            if len(self._buffer) < end:
                break
            messages.append(pickle.loads(self._buffer[_LENGTH.size : end]))
            del self._buffer[:end]
        return messages


def send(writer: asyncio.StreamWriter, message: object) -> None:
    """Never waits, so a cancellation cannot leave half a message behind."""
    writer.write(encode(message))


async def receive(reader: asyncio.StreamReader) -> object:
    """None once the other end has gone."""
    try:
        (length,) = _LENGTH.unpack(await reader.readexactly(_LENGTH.size))
        return pickle.loads(await reader.readexactly(length))
    except (asyncio.IncompleteReadError, OSError):
        return None
