"""Ways by which an ordinary model could reach an act or a secret unawares, in real programs."""

import contextlib
import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from safety.approval.questions import Answer
from safety.desktop.accessibility.atspi.constants import Kind
from safety.policy.scope import Scope
from safety.session.backend import Backend
from tests.support import fork_server
from tests.support.programs import PAGES, open_desk
from tests.support.scripted_agent import ScriptedAgent
from tests.support.waiting import wait_for

pytestmark = pytest.mark.programs


@pytest.fixture(scope="class")
def desk():
    with open_desk() as desk:
        yield desk


@pytest.fixture
def start(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", desk.screen.env["DBUS_SYSTEM_BUS_ADDRESS"])
    with contextlib.ExitStack() as started:

        def start(*, is_yes, **config):
            backend = Backend(launch_interlock=fork_server.launch_interlock)
            agent = started.enter_context(
                contextlib.closing(ScriptedAgent(tmp_path / "journal", backend=backend, **config))
            )
            # On a busy machine a browser can be late, which asks too.
            agent.answerer = lambda question: Answer(question.id, is_yes(question.sentence + question.reason), times=9)
            agent.look()
            return agent

        yield start


def always(_):
    return True


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("journal/*.sqlite*"))


class QuietPages(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class TestInAPage:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def browser(cls, desk):
        with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietPages, directory=PAGES)) as frames:
            threading.Thread(target=frames.serve_forever, daemon=True).start()
            page = (PAGES / "checkout.html").read_text()
            (path := desk.screen.home / "checkout.html").write_text(
                page.replace("frame.html", f"http://127.0.0.1:{frames.server_port}/frame.html")
            )
            desk.start_chromium(path.as_uri())
            yield
            frames.shutdown()

    @pytest.fixture(autouse=True)
    def nothing_was_done(self, desk):
        yield
        assert desk.screen.window("Shop - Chromium")

    def test_a_yes_to_a_card_number_presses_nothing(self, desk, start):
        agent = start(is_yes=lambda words: "card" in words)
        agent.do("left_click", desk.place_of("Holder").centre)
        assert agent.attempt("type", text="Ada\tA L\t4242424242424242").is_error
        assert '"Buy now"' in agent.questions[-1].sentence

    def test_a_card_number_in_four_boxes_asks_and_is_not_logged(self, desk, start, tmp_path):
        agent = start(is_yes=always)
        for name, group in zip(("One", "Two", "Three", "Four"), ("4539", "1488", "0343", "6467"), strict=True):
            agent.do("left_click", desk.place_of(name).centre)
            agent.do("type", text=group)
        agent.do("left_click", desk.place_of("Pay").centre)
        assert "card" in agent.questions[-2].reason and len(agent.questions[-1].entered) == 4
        assert b"[card number]" in on_disk(tmp_path) and b'"1488"' not in on_disk(tmp_path)

    def test_a_password_that_misses_its_field_is_not_logged(self, desk, start):
        agent = start(is_yes=always)
        agent.do("left_click", desk.place_of("Password").centre)
        assert agent.attempt("key", text="Tr0ub4dor").is_error
        agent.do("triple_click", desk.place_of("Send invoice").centre._replace(x=900))
        agent.do("type", text="xyzzy")
        desk.focus_on("User")
        assert agent.attempt("type", text="hunter2").is_error
        logged = json.dumps([event.data for event in agent.events])
        assert not any(secret in logged for secret in ("hunter2", "Tr0ub4dor", "xyzzy"))

    def test_an_arrow_key_is_judged_by_what_it_chooses(self, desk, start):
        agent = start(is_yes=lambda _: False)
        agent.do("left_click", desk.place_of("Not now", Kind.RADIO_BUTTON).centre)
        assert '"I accept the terms"' in agent.attempt("key", text="Down").text
        agent.do("key", text="Tab")
        for key in ("Down", "End", "d"):
            assert '"Delete"' in agent.attempt("key", text=key).text

    def test_a_dialog_that_opens_in_mid_text_is_not_answered_by_a_space(self, desk, start):
        agent = start(is_yes=lambda _: False)
        agent.do("left_click", desk.place_of("Notes").centre)
        assert agent.attempt("type", text="Dear Sir or Madam, thank you for your letter.").status == "interrupted"
        desk.press("Escape")
        assert '"Discard"' in agent.questions[-1].sentence

    def test_a_yes_ahead_covers_each_rows_button_but_not_another_questions_ok(self, desk, start):
        agent = start(is_yes=always)
        first = desk.place_of("Send invoice")
        for x in (first.centre.x, first.centre.x + first.width):
            agent.do("left_click", (x, first.centre.y))
        for opener, is_yes in (("Tidy", True), ("Other", False)):
            agent.answers(is_yes, times=9)
            agent.do("left_click", desk.place_of(opener).centre)
            place = desk.await_focus("OK").element.rect.centre
            agent.look()
            assert agent.attempt("left_click", place).is_error != is_yes
        desk.press("Escape")
        desk.await_focus("Other")
        assert sum("Send invoice" in question.sentence for question in agent.questions) == 1

    def test_a_blocked_site_in_a_frame_gets_no_input(self, desk, start):
        agent = start(is_yes=always, scope=Scope(blocked_sites=("127.0.0.1",)))
        assert "blocked" in agent.attempt("left_click", desk.place_of("In the frame").centre).text
        agent.do("left_click", desk.place_of("User").centre)

    def test_the_browsers_own_close_button_asks(self, desk, start):
        agent = start(is_yes=lambda _: False)
        window = desk.inspector.focused_window().rect
        assert agent.attempt("left_click", (window.right - 20, window.top + 20)).is_error
        assert "close" in agent.questions[-1].reason

    def test_a_file_fields_button_is_read(self, desk):
        row = desk.place_of("Send invoice")
        assert "Receipt" in desk.at((row.left + 20, row.bottom + 26)).element.name


class TestInATerminal:
    def test_a_command_is_shown_whole_when_it_wraps(self, desk, start):
        desk.start("xfce4-terminal", "--disable-server", "-T", "Wrapping", "-e", "sh", title="Wrapping")
        desk.human.type("touch one; ")
        agent = start(is_yes=lambda _: False)
        rest = "echo " + "a-long-argument " * 12 + "done"
        agent.attempt("type", text=rest + "\n")
        assert agent.questions[-1].command.endswith(f"touch one; {rest}")

    def test_a_command_is_shown_whole_after_an_allowed_key(self, desk, start):
        desk.start("xterm", "-T", "Plain", "-e", "sh", title="Plain")
        agent = start(is_yes=lambda words: "Ctrl+E" in words)
        agent.do("type", text="touch one; ")
        agent.do("key", text="ctrl+e")
        agent.attempt("type", text="echo hi\n")
        assert agent.questions[-1].command == "touch one; ⟨Ctrl+E⟩echo hi"


class TestInLibreOffice:
    def test_its_menus_and_dialogs_are_hidden_with_it(self, desk):
        desk.start_office("calc")
        scope = Scope(private_apps=("LibreOffice Calc",))
        main = desk.inspector.focused_window()

        def others():
            return [
                layer.window for layer in desk.inspector.layers() if layer.window.id != main.id and layer.rect.area > 1
            ]

        for control in (("File", Kind.MENU), ("Save", Kind.PUSH_BUTTON)):
            wait_for(lambda: desk.press("Escape") or not others(), "the main window alone")
            desk.click(*control)
            assert all(map(scope.hides, wait_for(others, "a menu or a dialog")))
