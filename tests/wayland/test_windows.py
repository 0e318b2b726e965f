"""What the helper makes work as on X11: controls, masks, app and site lists, clients, refs and monitors."""

import contextlib
import io
import itertools
import re
import sys

import pytest
from PIL import Image

from safety.desktop import ocr
from safety.geometry import Point
from safety.policy.scope import Scope
from tests.support.colours import colours_of, is_like, seen_at
from tests.support.installed import CONSENT
from tests.support.mcp_client import McpClient
from tests.support.notepad import Notepad
from tests.support.office import OFFICE_WITH_GTK, quiet_office_command, sheet_with_a_warning
from tests.support.programs import QUIET_CHROMIUM, quiet_firefox_profile
from tests.support.waiting import wait_for, wait_for_value
from tests.wayland.rows import Rows

pytestmark = pytest.mark.with_helper

MAGENTA = (255, 0, 255)
BLACK = (0, 0, 0)
TWO_MONITORS = [(1600, 900), (1280, 800)]
_COVER = """
imports.gi.versions.Gtk = '4.0';
const {Gdk, GLib, Gtk} = imports.gi;
GLib.set_prgname('cover');
Gtk.init();
const style = new Gtk.CssProvider();
style.load_from_string(`window {background: rgba(255, 255, 255, ${ARGV[0]})}`);
Gtk.StyleContext.add_provider_for_display(Gdk.Display.get_default(), style, 800);
new Gtk.Window({title: 'Cover', default_width: 300, default_height: 300}).present();
new GLib.MainLoop(null, false).run();
"""
_CLIENT = """
import subprocess, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit
application = QApplication([])
window = QLineEdit(windowTitle="Client")
window.show()
bridge = subprocess.Popen(sys.argv[1:])
timer = QTimer(interval=100, timeout=lambda: bridge.poll() is None or application.exit())
timer.start()
application.exec()
"""
_SHOP = """<title>Shop</title><h1>Shop</h1><p>Total: €49.00</p>
<button onclick="document.title = 'More'">Show more</button> <input aria-label="Name" oninput="document.title = value">
<p style="margin-top: 3000px"><button onclick="document.title = 'Paid'">Pay now</button>"""


def shows_magenta(agent):
    image = Image.open(io.BytesIO(agent.look().data))
    return any(is_like(colour, MAGENTA) for colour in colours_of(image))


def ref_of(agent, words):
    def find():
        return re.search(rf"\[(e\d+)\] {words}", agent.attempt("outline").screen_text)

    return wait_for(find, f"{words} in the outline")[1]


def start_cover(screen, opacity):
    (program := screen.home / "cover.js").write_text(_COVER)
    screen.start("gjs", program, str(opacity))
    screen.move(screen.activate("Cover"), 260, 200)


def shop_page(screen):
    (page := screen.home / "shop.html").write_text(f"<meta charset=utf-8>{_SHOP}")
    return page


def start_chromium(screen):
    """Returns what follows the page's title in the window's. Its sandbox cannot start in a chroot."""
    options = (*QUIET_CHROMIUM, "--no-sandbox", "--ozone-platform=wayland", "--force-renderer-accessibility")
    screen.start("chromium", *options, "--window-size=900,550", shop_page(screen), env={"ACCESSIBILITY_ENABLED": "1"})
    screen.activate("Shop - Chromium")
    return " - Chromium"


def start_firefox_at_whole_scales(screen):
    return start_firefox(screen, {"widget.wayland.fractional-scale.enabled": False})


def start_firefox(screen, preferences=None):
    page = shop_page(screen)
    profile = quiet_firefox_profile(screen.home, preferences)
    screen.start("firefox-esr", "--no-remote", "--profile", profile, page, env={"GNOME_ACCESSIBILITY": "1"})
    screen.activate("Shop — Mozilla Firefox")
    return " — Mozilla Firefox"


def test_a_click_is_judged_by_its_control_and_a_ref_reaches_it(notepad, start_agent):
    agent = start_agent()
    agent.do("left_click", notepad.at("tiny2"))
    agent.do("left_click", ref=ref_of(agent, 'button "Tiny 3"'))
    assert not agent.questions
    assert agent.attempt("left_click", notepad.at("send")).status == "refused" and "Send" in agent.questions[0].sentence
    assert notepad["clicks"] == ["tiny2", "tiny3"]
    agent.look()
    agent.do("left_click", notepad.at("menu"))
    agent.do("left_click", ref=ref_of(agent, 'item "Item"'))
    assert not notepad["menu_open"] and len(agent.questions) == 1


@pytest.mark.parametrize("ending", ["\t", "\n"], ids=["Tab", "Enter"])
def test_no_key_reaches_the_warning_that_a_cell_in_calc_brings_up(screen, start_agent, ending):
    screen.start(*quiet_office_command(screen.home, "calc"), sheet_with_a_warning(screen.home), env=OFFICE_WITH_GTK)
    screen.activate("sheet.fods — LibreOffice Calc")
    agent = start_agent()
    result = agent.attempt("type", text=f"first\t{'5' * 40}{ending}okay\nmore\n")
    assert result.text.startswith("Only the first 47 of 57 characters were typed.")
    assert "Too large" in agent.do("outline").screen_text and not agent.questions


def test_controls_and_menus_of_gtk_are_read_in_their_places(screen, human, start_agent):
    rows = Rows(screen)
    screen.start("mousepad", env={"GTK_MODULES": "atk-bridge"})
    screen.move(screen.activate("Untitled 1 - Mousepad"), 700, 150)
    agent = start_agent()
    agent.do("left_click", ref=ref_of(agent, 'menu "File"'))
    agent.do("left_click", ref=ref_of(agent, 'item "New Window"'))
    wait_for(lambda: "Untitled 2 - Mousepad" in screen.titles(), "the new window")
    assert not agent.questions
    screen.activate("Rows")
    agent.look()
    assert agent.attempt("left_click", rows.button(2)).status == "refused" and not rows.deleted
    assert "Delete" in agent.questions[0].sentence


def test_gnomes_files_asks_only_before_a_file_is_gone_for_good(screen, human, start_agent):
    (folder := screen.home / "Papers").mkdir()
    for name in ("keep.txt", "old.txt"):
        (folder / name).write_text(name)
    screen.start("nautilus", folder)
    left, top, _, _ = screen.place_of(screen.activate("Papers"))
    agent = start_agent()
    wait_for(lambda: "old.txt" in ocr.all_text(screen.picture()), "the files")
    agent.look()
    assert "keep.txt" in agent.do("left_click", (left + 290, top + 110)).text
    for key in ("F2", "Escape"):  # the closed popover stays in GTK's hit test
        agent.look()
        agent.do("key", text=key)
    agent.look()
    assert "old.txt" in agent.do("left_click", (left + 460, top + 150)).text
    agent.look()
    assert "keep.txt" in agent.do("right_click", (left + 290, top + 110)).text
    agent.look()
    assert '"Copy"' in agent.do("left_click", ref=ref_of(agent, 'item "Copy"')).text and not agent.questions
    assert agent.attempt("key", text="shift+Delete").status == "refused" and len(agent.questions) == 1
    assert agent.questions[0].target_area.contains(Point(left + 290, top + 110)) and (folder / "keep.txt").exists()


@pytest.mark.parametrize("screen", [(1920, 1200)], indirect=True)
@pytest.mark.parametrize(
    ("start_browser", "scale"),
    [*itertools.product((start_firefox, start_chromium), (1, 1.25, 2)), (start_firefox_at_whole_scales, 1.25)],
)
def test_a_browser_is_read_at_any_scale(screen, human, start_agent, start_browser, scale):
    screen.set_scale(scale)
    browser = start_browser(screen)
    agent = start_agent(new_sites="allow")
    agent.do("left_click", ref=ref_of(agent, 'button "Show more"'))
    wait_for(lambda: screen.window(f"More{browser}"), "the click")
    agent.do("type", ref=ref_of(agent, 'field "Name"'), text="Ada")
    wait_for(lambda: screen.window(f"Ada{browser}"), "the text")
    assert not agent.questions
    agent.do("scroll", agent.config.monitor.rect.centre, scroll_direction="down", scroll_amount=50)
    assert agent.attempt("left_click", ref=ref_of(agent, 'button "Pay now"')).status == "refused"
    assert "Pay now" in agent.questions[0].sentence and not screen.window(f"Paid{browser}")


def test_the_first_text_for_a_site_waits_for_a_yes(screen, human, start_agent):
    start_firefox(screen)
    agent = start_agent()
    assert agent.attempt("type", ref=ref_of(agent, 'field "Name"'), text="Ada").status != "done"
    assert agent.questions[0].site_text == "Ada" and screen.window("Shop — Mozilla Firefox")


def test_a_site_that_is_not_allowed_gets_no_input(screen, human, start_agent):
    start_firefox(screen)
    agent = start_agent(confirm="off", scope=Scope(allowed_sites=("example.org",)))
    assert "not among the allowed" in agent.attempt("left_click", (800, 500)).text
    assert not screen.input_log.agent_events()


@pytest.mark.parametrize(("opacity", "expected"), [(1, (255, 255, 255)), (0.8, BLACK)])
def test_a_window_over_a_private_one_shows_only_if_nothing_shines_through(
    screen, human, start_agent, opacity, expected
):
    private = Notepad(screen, "Secret", colour="#ff00ff")
    start_cover(screen, opacity)
    agent = start_agent(confirm="off", scope=Scope(private_apps=("python",)))
    wait_for(lambda: is_like(seen_at(agent, (350, 350)), expected), "the mask")
    assert is_like(seen_at(agent, private.at("canvas_start")), BLACK) and not is_like(seen_at(agent, (900, 600)), BLACK)
    assert "Secret" not in agent.do("list_windows").screen_text and not shows_magenta(agent)


def test_a_private_window_shows_neither_as_it_moves_nor_in_a_preview(screen, human, start_agent):
    private = Notepad(screen, "Secret", colour="#ff00ff")
    screen.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "true")
    agent = start_agent(confirm="off", scope=Scope(private_apps=("python",)))
    window = f"global.get_window_actors().map(a => a.meta_window).find(w => w.get_id() == {private.window})"
    for change in (f"{window}.move_frame(true, 900, 400)", f"{window}.minimize()", "Main.overview.show()"):
        screen.evaluate(change)
        assert not shows_magenta(agent), change
    wait_for(lambda: any(is_like(colour, MAGENTA) for colour in colours_of(screen.picture())), "the preview")
    assert not shows_magenta(agent)


def test_the_screenshot_tools_window_picker_shows_no_private_window(screen, human, start_agent):
    Notepad(screen, "Secret", colour="#ff00ff")
    agent = start_agent(confirm="off", scope=Scope(private_apps=("python",)))
    screen.evaluate("void Main.screenshotUI.open().then(() => Main.screenshotUI._windowButton.checked = true)")
    wait_for(lambda: screen.picture().getpixel((800, 330))[0] > 180, "the picker, which tints the window")
    assert is_like(seen_at(agent, (800, 330)), BLACK)


def test_only_an_allowed_app_is_seen_and_reached(screen, human, start_agent):
    other = Notepad(screen, "Other", colour="#ff00ff")
    start_cover(screen, 1)
    agent = start_agent(confirm="off", scope=Scope(allowed_apps=("cover",)))
    assert is_like(seen_at(agent, (400, 400)), (255, 255, 255)) and not shows_magenta(agent)
    assert is_like(seen_at(agent, (900, 600)), BLACK)
    agent.do("left_click", (400, 400))
    for place in (other.at("button"), (800, 15)):
        assert "not among the allowed" in agent.attempt("left_click", place).text
    assert not other["mouse"] and not screen.evaluate("Main.modalCount")


def test_windows_are_listed_in_order_and_the_agent_is_told_how_to_switch(screen, notepad, start_agent):
    Notepad(screen, "Other", left=520)
    agent = start_agent()
    front, behind = agent.do("list_windows").screen_text.splitlines()
    assert '"Other" (in front)' in front and '"Notepad"' in behind
    assert "alt+Tab" in agent.attempt("focus_window", ref=behind[1:].partition("]")[0]).text
    agent.look()
    agent.do("key", text="alt+Tab")
    wait_for_value(screen.focus, notepad.window)


def test_a_client_does_a_task_and_is_kept_out_of_its_own_window(handrail, screen, notepad):
    command = [sys.executable, "-c", _CLIENT, handrail.command, "mcp"]
    with contextlib.closing(McpClient(command, screen.env | handrail.env)) as client:
        screen.move(screen.activate("Client"), 1200, 700)
        looking = client.begin("screenshot")
        screen.activate(CONSENT)
        handrail.approve(CONSENT)
        handrail.dialogs.share()
        assert looking.result(40)[0]
        screen.activate("Client")
        client.do("screenshot")
        assert "own window" in client.is_refused("left_click", **client.aim((1210, 710), screen.size[0]))
        assert "own window" in client.is_refused("type", text="y")
        client.do("left_click", **client.aim(notepad.at("line"), screen.size[0]))
        client.do("type", text="Zoë")
        notepad.shows("line", "Zoë")


@pytest.mark.parametrize("screen", [TWO_MONITORS], indirect=True)
@pytest.mark.parametrize("scales", [(1, 1), (1, 1.25)])
def test_the_second_of_two_monitors_is_all_that_is_seen_and_reached(screen, human, start_agent, scales):
    screen.set_scale(scales[1], scales[1])  # GNOME 48 tells Xwayland its new scale only for monitors that change
    screen.set_scale(*scales)
    outside = Notepad(screen, "Outside", colour="#ff00ff")
    inside = Notepad(screen, "Inside", left=screen.size[0] - 420, top=280)
    agent = start_agent(monitor=2)
    factor = agent.config.monitor.rect.right / screen.size[0]
    assert not shows_magenta(agent)
    for name in ("tiny0", "tiny4", "line"):
        agent.do("left_click", [round(part * factor) for part in inside.at(name)])
        human.move(700, 500)
        wait_for(agent.is_paused, "the pause")
    agent.do("type", text="here")
    assert (inside["clicks"], inside["line"]) == (["tiny0", "tiny4"], "here") and not agent.questions
    screen.activate("Outside")
    agent.look()
    assert "outside the shared monitor" in agent.attempt("type", text="there").text and not outside["line"]
    human.move(0, 899)
    assert agent.stopped_by() == "corner"


@pytest.mark.parametrize("screen", [TWO_MONITORS], indirect=True)
def test_sharing_another_monitor_than_the_allowed_one_ends_the_session(handrail, claude):
    handrail.open("run", "Do the task", "--monitor", "1")
    handrail.allow()
    handrail.dialogs.share(monitor=2)
    handrail.exits(1)
    assert "choose the same in both" in handrail.output and not claude.received
