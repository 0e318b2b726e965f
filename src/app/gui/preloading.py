"""Does the slow part of the start on a thread, while the window already answers.

Nothing here may import Qt: PySide builds its classes on first use, which is not safe on two threads.
"""

import importlib

MODULES = ("app.ipc.server", "app.session.connection_test", "app.session.model_choice", "safety.session.ui")


def load() -> None:
    """The results are not kept. Each call is quick once its imports and its validators are there."""
    from app.config.settings_file import load_settings
    from safety.geometry import Size
    from safety.view import previews

    for module in MODULES:
        importlib.import_module(module)
    load_settings()
    for monitor in previews.monitors()[:1]:
        previews.preview(monitor, Size(1, 1))
