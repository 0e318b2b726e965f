"""Text that can be read, in the light theme and the dark."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit, QToolButton

from app.gui.common import theme
from app.gui.common.widgets import ElidedLabel
from app.gui.virtual_view import VirtualView
from safety.session.state import PauseCause, State
from safety.session.ui import Status
from tests.support.session_config import config

LEAST_FOR_TEXT = 4.5  # the contrast ratios of WCAG 2, level AA
LEAST_FOR_ICONS = 3
BLOCKS = "████"  # no smoothing of edges lightens them


@pytest.fixture(params=[theme.Colours(), theme._DARK], ids=["light", "dark"])
def each_theme(request, qapp):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(theme, "colours", lambda: request.param)
        theme.apply(qapp)
        yield
    theme.apply(qapp)


def luminance(colour):
    parts = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.getRgbF()[:3]]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def contrast(widget):
    """Between the lightest and the darkest pixel inside its border."""
    image = widget.grab(QRect(4, 4, 60, 22).intersected(widget.rect().adjusted(4, 4, -4, -4))).toImage()
    found = [luminance(image.pixelColor(x, y)) for x in range(image.width()) for y in range(image.height())]
    return (max(found) + 0.05) / (min(found) + 0.05)


@pytest.mark.parametrize("field", [QLineEdit, QPlainTextEdit])
def test_the_hint_in_an_empty_field_can_be_read(field, each_theme):
    assert contrast(field(placeholderText=BLOCKS)) >= LEAST_FOR_TEXT


def test_the_arrows_of_the_folder_chooser_can_be_seen(each_theme, show, tmp_path):
    chooser = show(QFileDialog(directory=str(tmp_path), options=QFileDialog.Option.DontUseNativeDialog))
    assert contrast(chooser.findChild(QToolButton, "toParentButton")) >= LEAST_FOR_ICONS


def test_a_box_that_cannot_be_ticked_is_fainter(each_theme):
    assert contrast(QCheckBox(BLOCKS, enabled=False)) < contrast(QCheckBox(BLOCKS)) / 2


@pytest.mark.parametrize("cause", PauseCause)
def test_the_reason_for_a_pause_is_whole_beside_a_virtual_desktop(cause, show):
    view = VirtualView(config(desktop="virtual"))
    view.show_status(Status(State.PAUSED, pause_cause=cause, countdown=3 if cause is PauseCause.PERSON else None))
    labels = [one for one in show(view).findChildren(ElidedLabel) if one.isVisible()]
    assert [one.text() for one in labels if one.fontMetrics().horizontalAdvance(one.text()) > one.width()] == []
