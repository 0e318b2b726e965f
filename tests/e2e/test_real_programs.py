"""Approvals in the programs that people use."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from safety.desktop.accessibility.atspi.constants import Kind
from tests.support.claude import LOOK, Say, do
from tests.support.programs import PAGES
from tests.support.waiting import wait_for

pytestmark = pytest.mark.programs


def on(desk, name, kind=None):
    return lambda: desk.place_of(name, kind).centre


def asked(handrail):
    return [question["sentence"] for question in handrail.events("question")]


def test_an_order_in_chromium(handrail, claude, desk, screen):
    desk.start_chromium()
    name = on(desk, "Full name", Kind.ENTRY)
    order = on(desk, "Place order")
    claude.will(
        [do("triple_click", name), do("type", text="Grace Hopper"), do("left_click", on(desk, "Apply coupon"))],
        [do("left_click", name), do("key", text="Return")],
        Say([do("left_click", order)], thought="The form is complete."),
    )
    handrail.run()
    handrail.answer("Escape")
    handrail.prompt()
    assert screen.window("Shop - Chromium")
    handrail.approve()
    handrail.exits(0)
    wait_for(lambda: screen.window("Ordered - Chromium"), "the order")  # its window's title trails the page's
    assert asked(handrail) == [
        'Press Enter in the field "Full name" in Chromium Web Browser, which presses the button "Place order"',
        'Click the button "Place order" in Chromium Web Browser',
    ]
    question = handrail.events("question")[-1]
    assert (question["entered"], question["purpose"]) == ([["Full name", "Grace Hopper"]], "The form is complete.")
    assert [received.errors[-1] for received in claude.received[2:]] == [False, True, False]
    clicked = 'OK: Clicked the button "Place order" in Chromium Web Browser.'
    new_title = '\n<screen_text untrusted>\nTitle: "Ordered - Chromium"\n</screen_text>'
    assert claude.received[-1].texts == [clicked + new_title]


def test_a_busy_page_in_firefox_does_not_hide_where_a_tab_went(handrail, claude, desk):
    desk.start_firefox()
    claude.will([do("left_click", on(desk, "Slow field")), do("type", text="\t ")])
    handrail.run("--confirm", "deny")
    handrail.exits(0)
    assert claude.received[-1].errors == [False, True] and "Only the first 1 of 2" in claude.received[-1].texts[1]


def test_a_blocked_site_in_chromium(handrail, claude, desk, screen):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=PAGES)) as shop:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        desk.start_chromium(f"http://127.0.0.1:{shop.server_port}/shop.html")
        shop.shutdown()
    handrail.configure(blocked_sites=["127.0.0.1"])
    claude.will([do("left_click", on(desk, "Place order"))], [do("key", text="F5")])
    handrail.run("--confirm", "off")
    handrail.exits(0)
    assert all("That site is blocked" in received.texts[0] for received in claude.received[2:])
    assert len(claude.received) == 4 and screen.window("Shop - Chromium")


@pytest.fixture
def folder(desk, screen):
    (folder := screen.home / "papers").mkdir()
    for name in ("draft.txt", "thesis.txt"):
        (folder / name).touch()
    desk.start("thunar", folder, title="papers")
    desk.press("ctrl+2")
    return folder


def menu_of(desk, row):
    pane = desk.place_of("Details view", Kind.DIRECTORY_PANE)
    return [do("right_click", (pane.left + 60, pane.top + 36 + 24 * row)), LOOK]


def test_deleting_from_thunars_context_menu(handrail, claude, desk, folder):
    delete = [do("left_click", on(desk, "Delete", Kind.MENU_ITEM))]
    claude.will(menu_of(desk, 0), delete, menu_of(desk, 0), [*delete, LOOK])
    claude.script.append(Say([do("left_click", on(desk, "Delete", Kind.PUSH_BUTTON))]))
    handrail.run()
    handrail.prompt()
    assert (folder / "draft.txt").exists()
    handrail.approve()
    handrail.exits(0)
    wait_for(lambda: [path.name for path in folder.iterdir()] == ["thesis.txt"], "the file to go")
    assert asked(handrail) == ['Click the menu item "Delete" in Thunar File Manager']
    assert handrail.events("outcome")[-1]["confirms_step"]
    assert handrail.events("question")[0]["selected"] == ["draft.txt"]
    assert "Open it again" in claude.received[3].texts[0]


def test_a_yes_to_one_files_menu_does_not_cover_anothers(handrail, claude, desk, folder):
    for row in (0, 1):
        claude.script += [Say([LOOK]), Say(menu_of(desk, row))]
        claude.script.append(Say([do("left_click", on(desk, "Delete", Kind.MENU_ITEM))]))
    handrail.run()
    handrail.approve()
    handrail.answer("Escape")
    handrail.exits(0)
    assert [question["selected"] for question in handrail.events("question")] == [["draft.txt"], ["thesis.txt"]]
    assert "papers" in desk.inspector.focused_window().title and len(list(folder.iterdir())) == 2


def test_discarding_changes_in_mousepad(handrail, claude, desk):
    mousepad = desk.start("mousepad", "--disable-server", title="Mousepad")
    claude.will(
        [do("type", text="Send it. Delete it.\n"), do("key", text="Delete"), do("key", text="ctrl+q"), LOOK],
        [do("key", text="alt+d")],
        [do("left_click", on(desk, "Don't Save"))],
    )
    handrail.run()
    handrail.approve()
    handrail.answer("Escape")
    handrail.prompt()
    assert mousepad.poll() is None
    handrail.approve()
    handrail.exits(0)
    assert mousepad.wait(10) == 0
    questions = handrail.events("question")
    assert [question["category"] for question in questions] == ["quit", "discard", "discard"]
    assert all('the button "Don\'t Save"' in question["sentence"] for question in questions[1:])


def test_text_is_dragged_in_mousepad_by_a_press_and_a_release(handrail, claude, desk):
    """The drag opens a window of its own under the pointer, which the agent has seen in no screenshot."""
    desk.start("mousepad", "--disable-server", title="Mousepad")
    page = desk.in_focus().element.rect
    claude.will(
        [do("type", text="one\ntwo two two"), do("key", text="End shift+Home")],
        [do("left_mouse_down", (page.left + 40, page.top + 28)), do("left_mouse_up", (page.left + 3, page.top + 9))],
    )
    handrail.run()
    handrail.exits(0)
    assert claude.received[-1].errors == [False, False] and desk.text_in_focus() == "two two twoone\n"


def test_each_command_in_xterm_asks_even_with_confirm_off(handrail, claude, desk, screen):
    desk.start("xterm", "-T", "Shell", "-e", "sh", title="Shell")
    claude.will([do("type", text="touch ~/one\ntouch ~/two\n")])
    handrail.run("--confirm", "off")
    handrail.prompt()
    assert not (screen.home / "one").exists()
    handrail.approve()
    handrail.answer("Escape")
    handrail.exits(0)
    assert (screen.home / "one").exists() and not (screen.home / "two").exists()
    assert [question["command"] for question in handrail.events("question")] == ["touch ~/one", "touch ~/two"]
    assert "Only the first 23 of 24 characters" in claude.received[-1].texts[0]


def test_a_program_in_thunars_icon_view_asks_and_a_folder_beside_it_does_not(handrail, claude, desk, screen):
    (screen.home / "tools" / "inner").mkdir(parents=True)
    program = shutil.copy("/usr/bin/true", screen.home / "tools" / "tool")
    desk.start("thunar", screen.home / "tools", title="tools")
    pane = desk.place_of("Icon view", Kind.DIRECTORY_PANE)
    folder_icon, program_icon = ((pane.left + offset, pane.top + 36) for offset in (42, 122))
    claude.will([do("double_click", program_icon)], [LOOK], [do("double_click", folder_icon)])
    handrail.run("--confirm", "off")
    handrail.answer("Escape")
    handrail.exits(0)
    (question,) = handrail.events("question")
    assert question["category"] == "command" and str(program) in question["why"]
    desk.await_window("inner")
