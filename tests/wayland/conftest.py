import pytest

from app.gui.consent.stop_trial import TITLE as TRIAL
from tests.support.installed import Handrail
from tests.support.keycodes import HOTKEY
from tests.wayland.dialogs import Dialogs


class OnGnome(Handrail):
    def __init__(self, screen, human, claude):
        super().__init__(screen, human, claude)
        self.dialogs = Dialogs(screen, human)

    def await_trial(self):
        self.dialogs.until_trial(lambda: self.screen.window(TRIAL) or self._has_exited())
        assert not self._has_exited(), self.output
        self.screen.activate(TRIAL)

    def try_hotkey(self):
        self.await_trial()
        self.human.press(*HOTKEY)

    def grant_all(self):
        if not self.screen.has_helper:
            self.try_hotkey()
        self.allow()
        self.dialogs.share()

    def run(self, *options, task="Do the task"):
        self.open("run", task, *options)
        self.grant_all()


@pytest.fixture
def handrail(screen, human, claude):
    return OnGnome(screen, human, claude)
