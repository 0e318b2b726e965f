"""The folders whose files can be brought back: the usual ones, and how the settings name them."""

from pathlib import Path

import platformdirs


def usual_folders() -> list[str]:
    """Desktop, Documents and Downloads where they exist. A desktop that has none of one names the home instead."""
    folders = (platformdirs.user_desktop_path(), platformdirs.user_documents_path(), platformdirs.user_downloads_path())
    return [str(folder) for folder in dict.fromkeys(folders) if folder.is_dir() and folder != Path.home()]


def short_name(folder: str) -> str:
    """Such as "Documents" for a folder or file in the home. Any other keeps its whole path."""
    path = Path(folder)
    return str(path.relative_to(Path.home())) if Path.home() in path.parents else folder


def checked_folder(entry: str) -> str:
    """Without the quotes that a file manager's "Copy as path" adds. It need not exist: a drive may be unplugged."""
    folder = entry.strip().strip('"')
    if "\0" in folder or not (Path(folder).is_absolute() or Path(folder).parts[:1] == ("~",)):
        raise ValueError("each entry must be the whole path of one folder, such as ~/Documents")
    return folder
