"""The installed `handrail` command, used as a person uses it."""

import json
import sys
from pathlib import Path

from tests.support.claude import DUMMY_KEY
from tests.support.keycodes import ALT, A
from tests.support.waiting import wait_for

CONSENT = "Allow the agent to control this computer?"
APPROVAL = "Allow this action?"
STATUS_BAR = "Handrail status"
_ACCENT = (0x0F, 0x76, 0x6E)
_STOP_RED = (0xC6, 0x28, 0x28)


class Handrail:
    def __init__(self, screen, human, claude):
        self.screen = screen
        self.human = human
        self.command = str(Path(sys.executable).with_name("handrail"))
        self.home = screen.home / "handrail"
        self.home.mkdir()
        self.env = {"HANDRAIL_HOME": str(self.home), "ANTHROPIC_BASE_URL": claude.url, "ANTHROPIC_API_KEY": DUMMY_KEY}
        self._outputs = {}
        self.process = None
        self.configure()

    def configure(self, **settings):
        lines = [f"{key} = {json.dumps(value)}" for key, value in ({"resume_after_s": 1} | settings).items()]
        (self.home / "settings.toml").write_text("\n".join(lines))

    def open(self, *arguments):
        path = self.screen.home / f"output-{len(self._outputs)}"
        with path.open("w") as output:
            self.process = self.screen.start(
                self.command, *arguments, env=self.env, stdout=output, stderr=output, cwd=self.screen.home
            )
        self._outputs[self.process] = path
        return self.process

    def run(self, *options, task="Do the task"):
        self.open("run", task, *options)
        self.allow()

    def allow(self):
        wait_for(lambda: self.screen.window(CONSENT) or self._has_exited(), "the consent dialog")
        assert not self._has_exited(), self.output
        self.screen.activate(CONSENT)
        self.approve(CONSENT)

    def _has_exited(self):
        """An app that an MCP bridge started is not among the test's processes."""
        return self.process and self.process.poll() is not None

    def prompt(self, title=APPROVAL):
        """Returns the place of its yes, once that is alive."""
        self._dialog = wait_for(lambda: self.screen.window(title) or self._has_exited(), title, 40)
        assert not self._has_exited(), self.output
        return wait_for(lambda: self.primary_button(self._dialog), "the yes to come alive")

    def answer(self, *keys, title=APPROVAL):
        """The dialog must have taken the focus by itself."""
        self.prompt(title)
        assert self.screen.focus() == self._dialog
        self.human.press(*keys)
        wait_for(lambda: self.screen.window(title) != self._dialog, f"{title!r} to close")

    def approve(self, title=APPROVAL):
        self.answer(ALT, A, title=title)

    def _patch_of(self, colour, window):
        left, top, width, height = self.screen.place_of(window)
        picture = self.screen.picture((left, top, left + width, top + height))
        pixels = picture.tobytes()
        # A run this long and this high is a button, not a letter or a frame.
        found = pixels.find(bytes(colour) * 30)
        while found >= 0:
            y, x = divmod(found // 3, width)
            if y + 3 < height and picture.getpixel((x + 15, y + 3)) == colour:
                return left + x + 15, top + y + 10
            found = pixels.find(bytes(colour) * 30, (y + 1) * width * 3)
        return None

    def primary_button(self, window):
        """Found by its colour, which it has only while it can be pressed."""
        return self._patch_of(_ACCENT, window)

    def stop_button(self):
        return wait_for(lambda: (bar := self.screen.window(STATUS_BAR)) and self._patch_of(_STOP_RED, bar), "Stop")

    def pause_button(self):
        x, y = self.stop_button()
        return x - 60, y

    @property
    def output(self):
        return self._outputs[self.process].read_text("utf-8")

    def exits(self, status, seconds=40):
        wait_for(lambda: self.process.poll() is not None, "handrail to exit", seconds)
        assert self.process.returncode == status, self.output
        assert "Traceback" not in self.output

    def call(self, *arguments):
        return self.screen.run(self.command, *arguments, check=False, env=self.screen.env | self.env)

    def json(self, *arguments):
        result = self.call(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def state(self):
        return self.json("status")["state"]

    def session(self):
        return self.json("sessions", "show", "last")

    def events(self, kind):
        return [event for event in self.session()["events"] if event["kind"] == kind]

    def children(self):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for task in tasks for child in task.read_text().split()]

    def interlock(self):
        commands = {child: Path(f"/proc/{child}/cmdline").read_text() for child in self.children()}
        (interlock,) = [child for child, command in commands.items() if "safety.interlock" in command]
        return interlock

    def files_holding(self, text):
        return [path for path in self.screen.home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
