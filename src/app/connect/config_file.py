"""Reads a client's config files, and replaces them all or none."""

import contextlib
import itertools
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from app.connect.document import Document
from app.connect.json_document import JsonDocument
from app.connect.toml_document import TomlDocument
from safety.errors import HandrailError
from safety.system import private_files

_BYTE_ORDER_MARK = "\ufeff"


class ConfigFile:
    """One file as it was read, and its document, which may be edited. A missing file reads as an empty one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.naming_faults():
            self.original = _read(path)
            text = (self.original or b"").decode()
            self._mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
            self._line_end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
            kind = TomlDocument if path.suffix == ".toml" else JsonDocument
            self.document: Document = kind(text.removeprefix(self._mark).replace(self._line_end, "\n"))

    @property
    def content(self) -> bytes:
        return (self._mark + self.document.text.replace("\n", self._line_end)).encode()

    @property
    def is_edited(self) -> bool:
        return self.content != (self.original or b"")

    @contextlib.contextmanager
    def naming_faults(self) -> Iterator[None]:
        """Turns a fault in reading or editing into a sentence that names the file."""
        try:
            yield
        except UnicodeDecodeError:
            raise HandrailError(f"{self.path} is not UTF-8 text, so nothing was changed. Save it as UTF-8.") from None
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "Fix it and try again, or edit it by hand."
            raise HandrailError(f"{self.path} cannot be used ({cause}), so nothing was changed. {advice}") from None


def save_all(files: Sequence[ConfigFile]) -> list[Path]:
    """Writes the edited files, and returns their backups. If one cannot be written, all stay as they were."""
    backups = []
    with contextlib.ExitStack() as undo:
        for file in files:
            try:
                _require_unchanged(file)
                if file.original is not None:
                    backups.append(_back_up(file.path, file.original))
                    undo.callback(backups[-1].unlink)
                _replace(file.path, file.content)
                undo.callback(_restore, file)
            except OSError as error:
                message = f"{file.path} cannot be written ({error.strerror}), so nothing was changed."
                raise HandrailError(message) from None
        undo.pop_all()
    return backups


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _require_unchanged(file: ConfigFile) -> None:
    if _read(file.path) != file.original:
        raise HandrailError(f"{file.path} has changed since Handrail read it, so nothing was changed. Try again.")
    if file.original is not None and not file.path.stat().st_mode & stat.S_IWUSR:  # a rename would go over it
        raise HandrailError(f"{file.path} is read-only, so nothing was changed. Make it writable, or edit it by hand.")


def _back_up(path: Path, content: bytes) -> Path:
    """Beside a link and not its target, which may be in a folder that the person publishes."""
    names = (path.with_name(f"{path.name}.handrail-{number}.bak") for number in itertools.count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    _replace(backup, content)
    return backup


def _restore(file: ConfigFile) -> None:
    if file.original is None:
        file.path.resolve().unlink()
    else:
        _replace(file.path, file.original)


def _replace(path: Path, content: bytes) -> None:
    """Writes atomically, and through a symbolic link. The mode stays, and a new file is its owner's alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".handrail-") as folder:
        draft = Path(folder, target.name)
        with private_files.open_private(draft) as output:
            output.write(content)
            output.flush()
            os.fsync(output.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
