"""What stands between a Mac and its first session: the permissions, and the self-test."""

import contextlib
import platform

import pytest

from app.cli import doctor
from app.config import paths
from app.config.api_keys import ApiKeys
from app.gui.consent.dialog import ConsentDialog
from app.gui.controller import Controller
from app.gui.self_test import window as window_module
from app.gui.self_test.window import SelfTestWindow
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from safety import desktop
from safety.doctor import checks, readiness
from safety.doctor.checks import Finding
from safety.doctor.readiness import NotReadyError
from safety.doctor.self_test import SUBJECTS
from safety.errors import HandrailError
from safety.system import local_socket
from tests.app.gui.test_consent_dialog import PREVIEW
from tests.support.session_config import config
from tests.support.widgets import button, click, named, words


class Privacy:
    def __init__(self):
        self.unlisted = set()
        self.stale = set()
        self.calls = []

    def is_listed(self, anchor):
        return anchor not in self.unlisted

    def works(self, anchor):
        return anchor not in self.stale

    def request(self, anchor):
        self.calls.append(("request", anchor))

    def open_pane(self, anchor):
        self.calls.append(("open", anchor))


@pytest.fixture(autouse=True)
def privacy(monkeypatch):
    privacy = Privacy()
    monkeypatch.setattr(desktop, "privacy_settings", lambda: privacy)
    monkeypatch.setattr(readiness, "is_untried", lambda: True)
    return privacy


@pytest.fixture
def propose(bridge, monkeypatch):
    """Starts a session as far as its windows, and does not run it."""
    monkeypatch.setattr(SessionManager, "apply_retention", lambda _: None)
    monkeypatch.setattr(SessionManager, "_run", lambda *_: None)
    monkeypatch.setattr("safety.view.previews.monitors", lambda: (config().monitor,))
    request = SessionRequest("A task", base_url="http://127.0.0.1:9")
    return lambda: Controller(bridge, ApiKeys()).manager.start(request)


def test_no_session_is_even_proposed_until_this_installation_has_passed(propose, monkeypatch):
    with pytest.raises(NotReadyError, match="doctor --live"):
        propose()
    readiness.note_self_test(paths.self_test_record(), passed=True)
    assert propose().config.task == "A task"
    monkeypatch.setattr(platform, "release", lambda: "a later one")
    with pytest.raises(NotReadyError, match="doctor --live"):
        propose()


def test_a_permission_that_has_stopped_working_is_named_before_a_later_session(propose, privacy):
    readiness.note_self_test(paths.self_test_record(), passed=True)
    privacy.stale.add("ScreenCapture")
    with pytest.raises(NotReadyError, match="Screen Recording is listed as granted, but does not work"):
        propose()


def test_the_doctor_names_what_is_missing(privacy, monkeypatch, capsys):
    monkeypatch.setattr(checks, "desktop_findings", lambda hotkey: [])
    privacy.unlisted.add("ListenEvent")
    assert doctor.run(live=False) == 1
    failed = [line for line in capsys.readouterr().out.splitlines() if line.startswith("failed")]
    assert len(failed) == 2 and "Privacy & Security → Input Monitoring" in failed[0] and "--live" in failed[1]


def test_the_self_test_does_not_open_beside_a_running_app(monkeypatch):
    monkeypatch.setattr(checks, "desktop_findings", lambda hotkey: [])
    with (
        contextlib.closing(local_socket.Server(paths.control_folder())),
        pytest.raises(HandrailError, match="already open"),
    ):
        doctor.run(live=True)


def test_the_window_leads_to_the_pane_that_is_missing(show, bridge, privacy):
    privacy.unlisted.add("Accessibility")
    window = show(SelfTestWindow(bridge, config().monitor.rect, config().hotkey))
    assert named(window, "Open the settings for Accessibility") is button(window, "Open settings…")
    click(window, "Open settings…")
    assert privacy.calls == [("request", "Accessibility"), ("open", "Accessibility")]


def test_a_pass_is_remembered_until_a_failure_but_not_a_stop(show, bridge, qtbot, monkeypatch):
    async def run(test):
        return [Finding(subject, verdict, "") for subject in SUBJECTS]

    monkeypatch.setattr(window_module.SelfTest, "run", run)
    window = show(SelfTestWindow(bridge, config().monitor.rect, config().hotkey))
    for verdict, is_due in [("skipped", True), ("ok", False), ("skipped", False), ("failed", True)]:  # noqa: B007
        qtbot.waitUntil(button(window, "Start").isEnabled)
        click(window, "Start")
        qtbot.waitUntil(button(window, "Start").isEnabled)
        assert readiness.is_self_test_due(paths.self_test_record()) == is_due


def test_the_consent_dialog_says_that_this_has_not_run_on_a_mac(show):
    assert "not yet been run on a Mac" in words(show(ConsentDialog(config(), PREVIEW, None)))
