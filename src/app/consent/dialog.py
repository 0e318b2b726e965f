"""The consent dialog. Only a deliberate click or Alt+A says yes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from app import wording
from app.consent.app_picker import AppPicker
from app.consent.limits_editor import LimitsEditor
from app.consent.loosened import loosened
from app.consent.model_facts import has_price, model_facts
from app.prompt_window import PromptWindow
from app.widgets import Notice, Passage, button, label, row
from safety import readiness
from safety.keys import spell
from safety.probes import Glimpse
from safety.terms import Terms
from safety.text import one_line

TITLE = "Allow the agent to control this computer?"
_WIDTH_CHARACTERS = 96
_WIDTH_WITH_PREVIEW = 140
_CONSEQUENTIAL = "buying, sending, deleting and the like"
_CONFIRM = {
    "ask": f"Handrail asks you before {_CONSEQUENTIAL}. It goes by the names of controls, so it can miss one.",
    "deny": f"Handrail refuses {_CONSEQUENTIAL}. It goes by the names of controls, so it can miss one.",
    "off": f"Handrail does not ask before {_CONSEQUENTIAL}; only before a command runs.",
    "every": "Handrail asks you before every click and key.",
}
_ACCESSIBILITY = {
    False: "Handrail switches accessibility on to read what the agent clicks, and off again afterwards.",
    None: "This desktop has no accessibility service, so Handrail cannot read apps, and asks about each.",
}


class ConsentDialog(PromptWindow):
    def __init__(self, terms: Terms, glimpse: Glimpse, last_consent: dict[str, Any] | None) -> None:
        super().__init__(TITLE, terms.monitor.rect, _WIDTH_WITH_PREVIEW if terms.model else _WIDTH_CHARACTERS)
        self.allowed_terms: Terms | None = None
        self._terms, self._last_consent, self._can_lock = terms, last_consent, glimpse.can_lock
        self._limits = LimitsEditor(terms.limits, with_cost=has_price(terms))
        self._apps = AppPicker(glimpse, terms.scope) if terms.model else None
        self._away = QCheckBox("&I am stepping away")
        self._away.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._loosened, self._away_warning = Notice("warning"), Notice("warning")
        allow, decline = self.yes_button("&Allow"), button("Don't allow")
        allow.clicked.connect(self._on_allow)
        decline.clicked.connect(self.reject)

        task = Passage("Task", most_lines=5, style="")
        task.say(terms.task)
        facts = _facts(terms)
        if not glimpse.accessibility_is_on:
            facts["Accessibility"] = _ACCESSIBILITY[glimpse.accessibility_is_on]
        left, columns = QVBoxLayout(), QHBoxLayout()
        left.addLayout(_table(facts | {"Limits": self._limits} | _ways_to_stop(terms)))
        left.addStretch()
        columns.setSpacing(24)
        columns.addLayout(left, 1)
        if self._apps:
            columns.addWidget(self._apps)
            self._apps.changed.connect(self._show_warnings)
        self.body.addWidget(label(TITLE, "title"))
        self.body.addWidget(task)
        self.body.addLayout(columns)
        # By the button, where no scrolling can hide them.
        self.footer.addWidget(untried := Notice("warning"))
        untried.say(readiness.UNTRIED if readiness.is_untried() else "")
        self.footer.addWidget(self._loosened)
        self.footer.addWidget(self._away_warning)
        hint = label("Alt+A allows, Esc does not.", "muted", wrap=False)
        self.footer.addLayout(row(*([self._away] if terms.model else []), None, hint, decline, allow))
        self._limits.changed.connect(self._show_warnings)
        self._away.toggled.connect(self._show_warnings)
        self._show_warnings()
        self.place()

    def _chosen(self) -> Terms:
        scope = self._apps.scope() if self._apps else self._terms.scope
        return replace(self._terms, limits=self._limits.limits(), scope=scope, is_away=self._away.isChecked())

    def _on_allow(self) -> None:
        if self.isVisible():  # Alt+A clicks after a short animation, which Esc can overtake
            self.allowed_terms = self._chosen()
            self.accept()

    def _show_warnings(self) -> None:
        changes = loosened(self._last_consent, self._chosen().as_record())
        since = "in your last session" if self._last_consent else "by default"
        self._loosened.say("\n•  ".join([f"Less strict than {since}:", *changes]) if changes else "")
        ending = "Handrail locks it at the end" if self._can_lock else "Handrail cannot lock this desktop at the end"
        warning = (
            "The screen stays awake and unlocked while the agent works, so anyone here can use it. "
            f"{ending}. A question waits until you are back."
        )
        self._away_warning.say(warning if self._away.isChecked() else "")


def _facts(terms: Terms) -> dict[str, str | QWidget]:
    screen = f"{terms.monitor}, with your real mouse and keyboard."
    if not terms.model:
        return {
            "Agent": "A built-in script, not an AI. It can only use a practice form.",
            "Screen": screen,
            "Screenshots": "Stay in the log on this computer. Nothing is sent anywhere.",
        }
    scope = terms.scope
    lists = {"Only apps": scope.allowed_apps, "Blocked apps": scope.blocked_apps}
    lists |= {"Only sites": scope.allowed_sites, "Blocked sites": scope.blocked_sites}
    return {
        **model_facts(terms),
        "Screen": screen,
        "Confirm mode": f"“{terms.confirm}”. {_CONFIRM[terms.confirm]}",
        **{name: one_line(", ".join(entries), 200) for name, entries in lists.items() if entries},
    }


def _ways_to_stop(terms: Terms) -> dict[str, str | QWidget]:
    resumes = f"{terms.resume_after_s:g} s after you let go" if terms.resume_after_s else "when you press Resume"
    return {
        "To pause": f"Move the mouse or press a key. The agent goes on {resumes}.",
        "To stop": f"Press {spell(terms.hotkey)}, or push the pointer into {wording.corners(terms.corners)}. Stop in "
        "the status bar or the tray, locking the screen and “handrail stop” work too.",
    }


def _table(entries: dict[str, str | QWidget]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(16)
    table.setVerticalSpacing(10)
    table.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(entries.items()):
        table.addWidget(label(name, "strong", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        table.addWidget(label(value) if isinstance(value, str) else value, line, 1)
    return table
