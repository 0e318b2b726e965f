"""The file to send along with a report of an unexpected error. It holds no keys, screenshots or typed text."""

import platform
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from app import paths
from app.words import tr
from safety import probes
from safety.private_files import make_private_folder, open_private

_PACKAGES = ("handrail", tr("PySide6_Essentials"), "anthropic", "openai", "google-genai", "mcp")
_MOST_FILES = 20


def write(trace: str) -> Path | None:
    """None if it cannot be written."""
    now = datetime.now(UTC)
    versions = {one.name.lower().replace("-", "_"): one.version for one in metadata.distributions()}
    facts = {"time": f"{now:%Y-%m-%d %H:%M:%S} UTC", "system": platform.platform(), "python": platform.python_version()}
    facts |= {"wayland": str(bool(probes.weaknesses()))}
    facts |= {name: versions.get(name.lower().replace("-", "_"), "?") for name in _PACKAGES}
    text = "".join(f"{name}: {value}\n" for name, value in facts.items()) + f"\n{trace}\n"
    try:
        folder = make_private_folder(paths.diagnostics_folder())
        with open_private(path := folder / f"{now:%Y%m%d-%H%M%S}.txt") as file:
            file.write(text.encode())
        for old in sorted(folder.glob("*.txt"))[:-_MOST_FILES]:
            old.unlink()
    except OSError:
        return None
    return path
