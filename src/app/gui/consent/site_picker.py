"""The sites that may get text without a question: a tick for each, and a field for adding more."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, label, row, set_tab_order
from safety.policy.agreed_sites import AgreedSite
from safety.policy.site_names import site_of_entry
from safety.session.config import SessionConfig
from safety.text import one_line
from safety.view.front_tabs import FrontTab
from safety.view.previews import Preview

_LONGEST_NAME = 36
_LONGEST_LIST = 300
_FROM_SETTINGS = {"allowed_sites": tr("Your allowed sites"), "trusted_sites": tr("Your trusted sites")}


class SitePicker(QWidget):
    """Lets the person choose the agreed sites of a session."""

    changed = Signal()

    def __init__(self, config: SessionConfig, preview: Preview | None) -> None:
        super().__init__()
        self._sites: dict[QCheckBox, tuple[AgreedSite, ...]] = {}
        self._tabs: dict[QCheckBox, list[FrontTab]] = {}
        self._boxes = QVBoxLayout()
        self._entry = QLineEdit(placeholderText=tr("Another site, such as example.com"))
        self._entry.setAccessibleName(tr("Another site"))
        self._problem = Notice("problem")
        self._add = button(tr("Add"))
        self._add.clicked.connect(self.add_entry)
        self._entry.returnPressed.connect(self.add_entry)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(label(tr("Agreed sites"), "subheading"))
        layout.addWidget(label(tr("The agent may read any site. It may type on these without a question."), "muted"))
        layout.addLayout(self._boxes)
        self._list_proposed(config.agreed_sites)
        if preview:
            self._list_front_tabs(preview, {one.site for one in config.agreed_sites})
        layout.addLayout(row(self._entry, self._add))
        layout.addWidget(self._problem)

    def offer_new_tabs(self, preview: Preview) -> None:
        """Lists the sites that have come to the front since. They get no tick: a page can redirect by itself."""
        listed = {tab.site for tabs in self._tabs.values() for tab in tabs}
        listed |= {one.site for sites in self._sites.values() for one in sites}
        for tab in preview.front_tabs:
            if tab.site and tab.site not in listed:
                listed.add(tab.site)
                self._tabs[self._add_box(tab.site, tr("opened just now"), is_ticked=False)] = [tab]

    def applied_to(self, config: SessionConfig) -> SessionConfig:
        """With the ticked sites. The tab of an app that the person has hidden agrees nothing."""
        ticked = [tab for box, tabs in self._tabs.items() if box.isChecked() for tab in tabs]
        tabs = [tab for tab in ticked if not config.scope.app_refusal(tab.window)]
        sites = [site for box, sites in self._sites.items() if box.isChecked() for site in sites]
        sites += [AgreedSite(tab.site, "front_tab") for tab in tabs if tab.site]
        unread = tuple(tab.window for tab in tabs if tab.site is None)
        return replace(config, agreed_sites=tuple(dict.fromkeys(sites)), unread_browsers=unread)

    def add_entry(self) -> bool:
        """Takes the field's text into the list. False if it is no site."""
        if entry := self._entry.text().strip():
            try:
                site = site_of_entry(entry)
            except ValueError:
                self._problem.set_text(tr("Write the address of one site, such as example.com."))
                return False
            self._sites[self._add_box(site, "")] = (AgreedSite(site, "added"),)
            self.changed.emit()
        self._entry.clear()
        self._problem.set_text("")
        return True

    def _list_proposed(self, proposed: tuple[AgreedSite, ...]) -> None:
        for by, words in _FROM_SETTINGS.items():
            if sites := tuple(one for one in proposed if one.by == by):
                names = ", ".join(one.site for one in sites)
                self._sites[self._add_box(words, one_line(names, _LONGEST_LIST))] = sites
        from_settings = {one.site for one in proposed if one.by in _FROM_SETTINGS}
        for one in proposed:
            if one.site not in from_settings:
                self._sites[self._add_box(one.site, tr("named in the task"))] = (one,)

    def _list_front_tabs(self, preview: Preview, listed: set[str]) -> None:
        by_name: dict[str, list[FrontTab]] = {}
        for tab in preview.front_tabs:
            if tab.window in preview.unreadable_browsers:
                continue
            # A browser may be busy now, or wait for accessibility to be switched on.
            if tab.site not in listed and (tab.site or preview.accessibility_is_on is not None):
                name = tab.site or tr("The site in {app}").format(app=tab.window.display_name)
                by_name.setdefault(name, []).append(tab)
        for name, tabs in by_name.items():
            remark = tr("open now") if tabs[0].site else tr("if it can be read after you allow")
            self._tabs[self._add_box(name, remark)] = tabs

    def _add_box(self, name: str, remark: str, *, is_ticked: bool = True) -> QCheckBox:
        # The middle is cut, since the end of a host says whose it is.
        room = self.fontMetrics().averageCharWidth() * _LONGEST_NAME
        shown = self.fontMetrics().elidedText(one_line(name), Qt.TextElideMode.ElideMiddle, room)
        box = QCheckBox(shown.replace("&", "&&"))
        box.setAccessibleName(one_line(name))
        box.setChecked(is_ticked)
        box.toggled.connect(self.changed)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click a stray space cannot tick it again
        line = row(box, label(remark, "muted"))
        line.setStretch(1, 1)
        self._boxes.addLayout(line)
        if self._entry.parent():  # a later box would come after the field
            set_tab_order(*self.findChildren(QCheckBox), self._entry, self._add)
        return box
