"""Labels read from pixels."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from safety.desktop import ocr
from safety.desktop.accessibility.atspi.constants import Kind
from safety.geometry import Point, Rect
from tests.support.programs import open_desk
from tests.support.waiting import wait_for_value


def dialog(scale=1, paper="#ddd", ink="black"):
    image = Image.new("RGB", (400 * scale, 300 * scale), paper)
    draw = ImageDraw.Draw(image)
    font = ImageFont.truetype("DejaVuSans.ttf", 13 * scale)

    def scaled(*values):
        return [value * scale for value in values]

    draw.text(scaled(20, 20), "Delete all orders?", ink, font)
    draw.rectangle(scaled(20, 100, 140, 128), fill="#c00")
    draw.text(scaled(60, 106), "Place order", "white", font)
    draw.rectangle(scaled(142, 100, 220, 128), outline="#888")
    draw.text(scaled(147, 106), "Cancel", ink, font)
    return image


def label(image, point):
    found = ocr.label_at(image, Point(*point))
    return found and found[0]


@pytest.mark.parametrize(("scale", "paper", "ink"), [(1, "#ddd", "black"), (1, "#222", "#eee"), (2, "#ddd", "black")])
def test_a_button_is_read_from_any_point_on_it_and_apart_from_its_neighbour(scale, paper, ink):
    image = dialog(scale, paper, ink)
    labels = [label(image, (x * scale, 114 * scale)) for x in (25, 62, 138, 146, 215)]
    assert labels == ["Place order"] * 3 + ["Cancel"] * 2
    assert "Delete all orders?" in ocr.all_text(image)


def test_a_label_comes_with_its_place():
    name, place = ocr.label_at(dialog(), Point(50, 28))
    assert name == "Delete all orders?"
    assert place.width > 100 and place.within(Rect(15, 15, 130, 25)) == place


def test_english_is_read_whether_or_not_the_desktops_language_is_installed(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_DE")
    assert label(dialog(), (62, 114)) == "Place order"


@pytest.mark.parametrize("point", [(300, 250), (50, 65), (-5, 114), (400, 300)])
def test_where_there_are_no_words_there_is_no_label(point):
    assert label(dialog(), point) is None


@pytest.mark.parametrize("script", [None, "exit 1", "exec /bin/sleep 600"])
def test_a_tesseract_that_is_missing_fails_or_hangs_reads_nothing(tmp_path, monkeypatch, script):
    monkeypatch.setenv("PATH", str(tmp_path))
    if script:
        (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "tesseract").chmod(0o700)
    assert ocr.is_installed() is bool(script)
    assert label(dialog(), (62, 114)) is None


def test_a_program_that_exposes_nothing_is_read_from_its_pixels():
    with open_desk() as desk:
        desk.start(
            "xmessage", "-title", "Old", "-fn", "9x15", "-buttons", "Delete,Cancel", "Are you sure?", title="Old"
        )
        window = desk.inspector.focused_window().rect
        point = Point(window.left + 20, window.bottom - 14)
        assert desk.at(point) == "nothing_exposed"
        wait_for_value(lambda: label(desk.screen.picture(), point), "Delete")


def test_a_real_menu_and_dialog_are_read_from_their_pixels():
    with open_desk() as desk:

        def read(name, kind=None):
            place = desk.place_of(name, kind)
            window = Rect(0, 0, *desk.screen.size)
            area = desk.inspector.window_at(place.centre).rect
            point = (place.centre.x - area.left, place.centre.y - area.top)
            return label(desk.screen.picture().crop(area.box_in(window)), point) or ""

        desk.start("mousepad", title="Mousepad")
        desk.human.type("words")
        with desk.opened("File"):
            wait_for_value(lambda: read("Quit").split()[:1], ["Quit"])
        desk.press("ctrl+w")
        with desk.dismissing():
            wait_for_value(lambda: read("Cancel", Kind.PUSH_BUTTON), "Cancel")
            wait_for_value(lambda: read("Don't Save").replace("’", "'"), "Don't Save")
