"""Reads the text of the clipboard."""

from AppKit import NSPasteboard, NSPasteboardTypeString

from safety.desktop.clipboard import Copied
from safety.desktop.macos.native.pool import pooled

_SECRET_MARK = "org.nspasteboard.ConcealedType"


@pooled
def read_clipboard() -> Copied | None:
    """None if it holds no text. It blocks while a program that provides the text on demand hangs."""
    pasteboard = NSPasteboard.generalPasteboard()
    if _SECRET_MARK in (pasteboard.types() or ()):
        return Copied(is_secret=True)
    text = pasteboard.stringForType_(NSPasteboardTypeString)
    return Copied.of(str(text)) if text else None
