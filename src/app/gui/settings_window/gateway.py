"""The editors for a gateway: each provider's address, and the table of headers."""

from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from agent.providers.gateway_secrets import IN_KEYRING, is_secret_header
from agent.providers.models import any_case
from agent.providers.services import SERVICES
from app.gui.common.translation import tr
from app.gui.common.widgets import label
from app.gui.settings_window.editors import ProviderBox, TextBox
from app.gui.settings_window.row_list import Row, RowList


class AddressTable(QWidget):
    """The editor for `base_url`, with a box for each provider."""

    def __init__(self) -> None:
        super().__init__()
        self._boxes: dict[str, TextBox] = {}
        self._misplaced: Any = {}  # what no box can show must not vanish on saving
        self._layout = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(4)
        for service in SERVICES.values():
            box = TextBox(placeholderText=tr("The address under Agent") if service.is_local else service.url)
            box.setAccessibleName(tr("Address for {provider}").format(provider=service.name))
            self._layout.addRow(label(service.name, wrap=False), box)
            self._boxes[service.id] = box

    def show_provider(self, chosen: str) -> None:
        """Shows this provider's box, and any other that holds an address."""
        for provider, box in self._boxes.items():
            self._layout.setRowVisible(box, provider == chosen or bool(box.value()))

    def show_value(self, value: Any) -> None:
        given = {any_case(provider): url for provider, url in value.items()} if isinstance(value, dict) else {}
        for provider, box in self._boxes.items():
            box.show_value(given.pop(provider, ""))
        self._misplaced = given if isinstance(value, dict) else value

    def value(self) -> Any:
        addresses = {provider: box.value() for provider, box in self._boxes.items() if box.value()}
        if not isinstance(self._misplaced, dict):
            return addresses or self._misplaced
        return addresses | self._misplaced


class _HeaderRow(Row):
    def __init__(self, provider: str, name: str, value: Any) -> None:
        self._is_in_keyring = value == IN_KEYRING
        self.provider = ProviderBox()
        self.provider.setAccessibleName(tr("Header's provider"))
        self.provider.show_value(provider)
        self.name = TextBox(placeholderText=tr("Name"))
        self.name.setAccessibleName(tr("Header's name"))
        self._value = TextBox(placeholderText=tr("In the keyring") if self._is_in_keyring else tr("Value"))
        self._value.setAccessibleName(tr("Header's value"))
        self._value.show_value("" if self._is_in_keyring else value)
        super().__init__(self.provider, self.name, self._value)
        self.name.textChanged.connect(self._hide_secret)
        self.name.show_value(name)
        self._hide_secret()

    def value(self) -> str:
        return self._value.value() or (IN_KEYRING if self._is_in_keyring and self._is_secret() else "")

    def _is_secret(self) -> bool:
        return is_secret_header(self.name.value())

    def _hide_secret(self) -> None:
        self._value.setEchoMode(QLineEdit.EchoMode.Password if self._is_secret() else QLineEdit.EchoMode.Normal)


class HeaderTable(RowList[_HeaderRow]):
    """The editor for `headers`, with a row for each. A new row is for `provider`."""

    def __init__(self) -> None:
        super().__init__(tr("Add a header"))
        self.provider = "anthropic"
        self._misplaced: Any = {}  # what no row can show must not vanish on saving
        self._add.clicked.connect(lambda: self._add_row(_HeaderRow(self.provider, "", "")).name.setFocus())

    def show_value(self, value: Any) -> None:
        self._clear()
        self._misplaced = {} if isinstance(value, dict) else value
        for provider, headers in value.items() if isinstance(value, dict) else ():
            if not isinstance(headers, dict):
                self._misplaced[provider] = headers
                continue
            for name, text in headers.items():
                self._add_row(_HeaderRow(provider, name, text))

    def value(self) -> Any:
        by_provider: dict[str, dict[str, str]] = {}
        for header in self._rows:
            name = header.name.value()
            if name or header.value():
                own = by_provider.setdefault(header.provider.value(), {})
                # Under a spelling of its own, a second header of one name is refused, and not lost.
                own[name.swapcase() if name in own else name] = header.value()
        if not isinstance(self._misplaced, dict):
            return by_provider or self._misplaced
        return by_provider | self._misplaced
