"""What macOS must be told about Handrail's windows, and Qt cannot tell it. For Qt's thread, on a Mac."""

import contextlib
from collections.abc import Iterator


def keep_in_sight(native_id: int, *, over_menu_bar: bool) -> None:
    """On every Space, beside fullscreen apps, and whatever is hidden."""
    from safety.desktop.macos.native import application

    application.keep_in_sight(native_id, over_menu_bar=over_menu_bar)


def activate() -> None:
    from safety.desktop.macos.native import application

    application.activate()


def step_back() -> None:
    from safety.desktop.macos import backend

    backend.open_inspector().pass_focus_on()


@contextlib.contextmanager
def supervising() -> Iterator[None]:
    """Out of the Dock and the app switcher, which belong to another program and so are open to the agent."""
    from safety.desktop.macos.native import application

    allow_naps = application.stay_alert()
    application.show_in_dock(shown=False)
    try:
        yield
    finally:
        application.show_in_dock(shown=True)
        allow_naps()
