import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea

from app.config.api_keys import ApiKeys
from app.config.settings import GROUPS, INFO, Settings, keys_in
from app.config.settings_file import load_settings
from app.gui.main_window.window import MainWindow
from app.gui.settings_window.window import SettingsWindow
from tests.support.claude import DUMMY_KEY
from tests.support.memory_keyring import use_memory_keyring
from tests.support.widgets import button, click, named, retype, words


@pytest.fixture
def file(handrail_home):
    return handrail_home / "settings.toml"


def box(window, name):
    """Turns to its page."""
    (number,) = [GROUPS.index(info.group) for info in INFO.values() if info.label == name]
    named(window, "Sections").setCurrentRow(number)
    return named(window, name)


def tick(qtbot, window, text):
    qtbot.keyClick(button(window, text), Qt.Key.Key_Space)


def test_every_setting_can_be_reached_by_keyboard_on_a_small_screen(file, show, qtbot):
    file.write_text('provider = "local"\nmodel = "mine"\nprices.mine = {input = 1, output = 2}')
    window = show(SettingsWindow())
    reached = []
    for page in GROUPS:
        sections = named(window, "Sections")
        stops = []
        assert sections.currentItem().text() == page.title
        while window.focusNextChild() and window.focusWidget() is not sections:
            stops.append(window.focusWidget())
        assert [stop.text() for stop in stops[-3:]] == ["&Restore defaults", "Cancel", "&Save"]
        assert all(stop.accessibleName() or stop.text() for stop in stops)
        reached += [key for key in keys_in(page) if any(map(named(window, INFO[key].label).isAncestorOf, stops))]
        assert not any(area.horizontalScrollBar().isVisible() for area in window.findChildren(QScrollArea))
        qtbot.keyClick(sections, Qt.Key.Key_Down)
    assert sorted(reached) == sorted(Settings.model_fields)
    assert window.width() < 1366 and window.height() < 700 and "from the next session" in words(window)


def test_only_the_chosen_provider_and_those_with_an_address_have_fields(file, show):
    def addresses():
        box(window, "Proxy")
        return [one.accessibleName() for one in window.findChildren(QLineEdit) if one.isVisible()][:-1]

    file.write_text('base_url.gemini = "http://127.0.0.1:1"')
    window = show(SettingsWindow())
    assert "Address of the local server" not in words(window)
    assert addresses() == ["Address for Anthropic", "Address for Gemini"]
    box(window, "Provider").setCurrentText("Local server")
    assert "Address of the local server" in words(window)
    assert addresses() == ["Address for Gemini", "Address for Local server"]


def test_changes_are_saved_and_nothing_else(file, show, qtbot):
    window = show(SettingsWindow())
    box(window, "Your own prices")
    click(window, "Add a price")
    for name, text in (("Priced model", "mine"), ("Input price", "0.5"), ("Output price", "2")):
        retype(named(window, name), text)
    box(window, "When to ask")
    tick(qtbot, window, "Refuse paying, sending and deleting")
    box(window, "Blocked sites").setPlainText(" https://www.Bank.example/login\n\n")
    retype(box(window, "Steps in a session"), "40")
    qtbot.keyClick(named(window, "Steps in a session"), Qt.Key.Key_Return)
    settings = load_settings()
    assert not window.isVisible() and settings.model_fields_set == {"prices", "confirm", "blocked_sites", "max_steps"}
    assert (settings.confirm, settings.blocked_sites, settings.max_steps) == ("deny", ["bank.example"], 40)
    assert settings.prices["mine"].cache_read == 0.5


def test_invalid_input_is_named_and_nothing_is_written(file, show):
    window = show(SettingsWindow())
    retype(box(window, "Cost in a day"), "<b>lots</b>")
    retype(box(window, "Keep screenshots and copies for"), "3")
    click(window, "Save")
    assert "“Cost in a day” cannot be '<b>lots</b>': it must be a number" in words(window)
    assert window.focusWidget() is named(window, "Cost in a day") and not file.exists()


def test_a_second_price_for_a_model_is_refused(file, show):
    file.write_text('provider = "local"\nmodel = "mine"\nprices.mine = {input = 1, output = 2}')
    window = show(SettingsWindow())
    box(window, "Your own prices")
    click(window, "Add a price")
    retype(window.focusWidget(), "mine")
    click(window, "Save")
    assert "twice" in words(window) and load_settings().prices["mine"].output == 2


def test_numbers_are_read_as_the_persons_language_writes_them(show):
    window = show(SettingsWindow())
    window.setLocale(QLocale("de_DE"))
    retype(box(window, "Cost of a session"), "2,5")
    retype(box(window, "Steps in a session"), "1.000")
    click(window, "Save")
    assert "1000 or 1,000?" in words(window)
    retype(named(window, "Steps in a session"), "1000")
    click(window, "Save")
    assert (load_settings().max_cost_usd, load_settings().max_steps) == (2.5, 1000)


def test_a_bad_file_can_be_mended_and_no_fault_is_passed_over(file, show, qtbot):
    file.write_text("confirm = 'never'  # mine\nblocked_apps = 'Mail'\nmax_step = 5\n")
    window = show(SettingsWindow())
    click(window, "Save")
    assert "“When to ask” cannot be 'never'" in words(window)
    tick(qtbot, window, "Ask me before paying, sending or deleting")
    click(window, "Save")
    assert "Did you mean max_steps?" in words(window) and "never" in file.read_text()
    tick(qtbot, window, "Remove from the file what is not a setting")
    click(window, "Save")
    assert file.read_text() == "confirm = 'ask'  # mine\nblocked_apps = [\"Mail\"]\n"


@pytest.mark.parametrize(
    ("content", "problem"),
    [("confirm = ask", "line 1"), ("[prices.m]\ninput = 1\noutput = 1\nblocked_apps = ['Mail']", "Move blocked_apps")],
)
def test_what_only_an_editor_can_mend_is_left_alone(content, problem, file, show):
    file.write_text(content)
    window = show(SettingsWindow())
    retype(box(window, "Steps in a session"), "40")
    click(window, "Save")
    assert problem in words(window) and file.read_text() == content


def test_a_change_by_hand_is_shown_before_it_can_be_replaced(file, show):
    window = show(SettingsWindow())
    box(window, "Blocked apps").setPlainText("Chat")
    retype(box(window, "Steps in a session"), "40")
    file.write_text("blocked_apps = ['Mail']\nkeep_days = 2\n")
    click(window, "Save")
    assert "“Blocked apps” changed in the file" in words(window)
    named(window, "Blocked apps").appendPlainText("Chat")
    click(window, "Save")
    assert load_settings() == Settings(blocked_apps=["Mail", "Chat"], keep_days=2, max_steps=40)


@pytest.mark.parametrize(("way_out", "is_restored"), [("Save", True), ("Cancel", False)])
def test_restoring_the_defaults_waits_for_save(way_out, is_restored, file, show):
    file.write_text("confirm = 'off'\nprivate_apps = []\nmodel = 'mine'\n[prices.mine]\ninput = 1\noutput = 2\n")
    window = show(SettingsWindow())
    click(window, "Restore defaults")
    click(window, way_out)
    assert (load_settings() == Settings()) == is_restored


def test_the_main_window_opens_with_a_bad_file_and_follows_the_saved_model(file, screen, show, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.name)
    file.write_text("model = ''")
    main = show(MainWindow())
    assert "model in" in words(main)
    click(main, "Settings…")
    window = main.findChild(SettingsWindow)
    retype(box(window, "Model").findChild(QLineEdit), "claude opus 5.6")
    click(window, "Save")
    assert named(main, "Model").currentData() == "claude-opus-5-6" and "model in" not in words(main)


def add_header(window, name, value):
    box(window, "Headers")
    click(window, "Add a header")
    retype(named(window, "Header's name"), name)
    retype(named(window, "Header's value"), value)


@pytest.mark.usefixtures("ready_fork_server")
def test_a_gateway_is_tested_and_saved_with_its_secret_in_the_keyring(file, show, qtbot, monkeypatch, claude):
    entries = use_memory_keyring(monkeypatch)
    window = show(SettingsWindow(keys=ApiKeys({"ANTHROPIC_API_KEY": DUMMY_KEY})))
    add_header(window, "X-Token", "dummy-token")
    retype(named(window, "Address for Anthropic"), claude.url)
    assert "dummy" not in named(window, "Header's value").displayText()
    box(window, "Provider")
    click(window, "Test connection")
    qtbot.waitUntil(lambda: "Connected to 127.0.0.1" in words(window))
    assert claude.headers[0]["x-token"] == "dummy-token"
    click(window, "Save")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert list(entries.values()) == ["dummy-token"] and "dummy" not in file.read_text()
    window = show(SettingsWindow())
    box(window, "Headers")
    assert named(window, "Header's value").placeholderText() == "In the keyring"
    retype(named(window, "Address for Anthropic"), "http://127.0.0.1:1")
    click(window, "Save")
    qtbot.waitUntil(lambda: "Enter the value of the header X-Token for 127.0.0.1:1" in words(window))
    assert window.isEnabled() and load_settings().base_url == {"anthropic": claude.url}


def test_a_workspace_id_needs_no_keyring(file, show):
    window = show(SettingsWindow())
    add_header(window, "anthropic-workspace-id", "wrkspc_01")
    click(window, "Save")
    assert load_settings().headers == {"anthropic": {"anthropic-workspace-id": "wrkspc_01"}}


@pytest.mark.parametrize(
    "content", ["[headers]\nconfirm = 'every'", "[base_url]\nconfirm = 'every'", "headers = 'A: b'", "base_url = 5"]
)
def test_what_the_gateways_boxes_cannot_show_is_not_dropped(content, file, show):
    file.write_text(content)
    window = show(SettingsWindow())
    click(window, "Save")
    assert "Nothing was saved" in words(window) and file.read_text() == content
