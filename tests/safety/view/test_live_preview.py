"""What the consent dialog's preview shows of the place that the dialog itself covers."""

import threading
from unittest import mock

import pytest
from PIL import Image

from safety import desktop
from safety.desktop.protocols import Layer, Window
from safety.geometry import Rect
from safety.policy.scope import Scope
from safety.view import live_preview
from safety.view.previews import Preview

MONITOR = Rect(0, 0, 100, 100)
UNDER_THE_DIALOG = (50, 50)


def layer(number, app, rect):
    return Layer(number, Window(number, app, "", None, rect, is_own=app == "Handrail"), rect, (rect,), (rect,))


MAIL = layer(1, "Mail", MONITOR)
VAULT = layer(2, "Vault", Rect(40, 40, 20, 20))
DIALOG = layer(3, "Handrail", Rect(30, 30, 40, 40))


@pytest.mark.parametrize(
    ("layers", "drawn", "shown"),
    [
        pytest.param((MAIL, DIALOG), "blue", "blue", id="what the program draws now"),
        pytest.param((MAIL, DIALOG), "black", "white", id="the last picture while it has not drawn"),
        pytest.param((MAIL, VAULT, DIALOG), "blue", "#808890", id="nothing of a private app"),
    ],
)
def test_under_the_dialog_it_shows(layers, drawn, shown, monkeypatch):
    def read(parts):
        return [(area, Image.new("RGB", (area.width, area.height), drawn)) for part in parts for area in part.areas]

    capture = mock.Mock(omits_own_windows=False, covered_windows=mock.Mock(read=read, awaits_repaint=False))
    capture.grab.return_value = Image.new("RGB", (100, 100), "red")
    monkeypatch.setattr(desktop, "open_capture", lambda: capture)
    monkeypatch.setattr(desktop, "open_inspector", lambda _: mock.Mock(layers=lambda: layers, own_areas=list))
    monkeypatch.setattr(desktop, "open_reader", mock.Mock)
    monkeypatch.setattr(live_preview, "_INTERVAL_S", 0)
    first = Preview(MONITOR, Image.new("RGB", (100, 100), "white"), (MAIL,), [], True, can_lock=False)
    closed = threading.Event()
    later = live_preview.later_previews(first, 3, Scope(private_apps=("Vault",)), closed)
    image = next(later).image
    assert image.getpixel(UNDER_THE_DIALOG) == Image.new("RGB", (1, 1), shown).getpixel((0, 0))
    assert image.getpixel((5, 5)) == (255, 0, 0)
    closed.set()
    assert not list(later)
    capture.close.assert_called_once()
