from typing import get_args

import pytest

from app.cli import arguments
from app.config.settings import INFO, Settings
from app.config.settings_file import load_settings
from app.errors import UsageError
from app.gui.consent.weakened_safeguards import weakened_safeguards
from safety.actions.registry import ToolGroup
from safety.session.limits import Limits
from tests.support.session_config import config


@pytest.fixture
def file(handrail_home):
    return handrail_home / "settings.toml"


def test_without_a_file_the_defaults_hold():
    settings = load_settings()
    assert (settings.hotkey, settings.confirm, settings.limits) == ("ctrl+alt+shift+k", "ask", Limits(500, 60, 5, 20))


def test_a_file_as_notepad_saves_it_works(file):
    file.write_bytes('\ufeffcorners = " Top-Left"\r\nconfirm = "OFF"\r\nmax_steps = "20"  # mine\r\n'.encode())
    settings = load_settings()
    assert (settings.corners, settings.confirm, settings.max_steps) == ("top-left", "off", 20)


def test_options_win_over_the_file_but_do_not_hide_its_faults(file):
    file.write_text("max_steps = 9\nmax_minutes = 2")
    assert load_settings({"max_steps": "3"}).limits == Limits(3, 2, 5, 20)
    file.write_text("max_steps = -9")
    with pytest.raises(UsageError, match="max_steps in"):
        load_settings({"max_steps": "3"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"max_step = 5", "max_step in .* Did you mean max_steps"),
        (b"max_steps = true", "max_steps in .* must be a number"),
        (b"max_cost_usd = inf", "max_cost_usd in"),
        (b"max_minutes = nan", "max_minutes in"),
        (b"resume_after_s = 0.2", "from 1 to 60"),
        (b'confirm = "never"', "confirm in .* 'ask'"),
        (b'hotkey = "k"', "hotkey in .* Ctrl, Alt or Super"),
        (b'hotkey = "ctrl+alt"', "hotkey in"),
        (b'blocked_apps = "Firefox"', "blocked_apps in"),
        (b"confirm = ask", "line 1"),
        ('confirm = "ask"'.encode("utf-16"), "Save it again as UTF-8"),
    ],
)
def test_a_fault_is_named(content, message, file):
    file.write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load_settings()


@pytest.mark.parametrize("key", [key for key, info in INFO.items() if info.choices])
def test_each_choice_has_its_words(key):
    assert set(INFO[key].choices) == set(
        get_args(ToolGroup if key == "tools" else Settings.model_fields[key].annotation)
    )


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        (["run", "A task", "--max-cost-usd", "2", "--model", "m"], {"max_cost_usd": "2", "model": "m"}),
        (["doctor", "--provider", "local"], {"provider": "local"}),
    ],
)
def test_flags_stand_for_their_settings(words, chosen, monkeypatch):
    monkeypatch.setattr("sys.argv", ["handrail", *words])
    assert arguments.chosen_settings(arguments.parse()) == chosen


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"limits": Limits(501, 60, 5, 20)}, "step limit rose from 500 to 501"),
        ({"limits": Limits(500, 60, 5, 21)}, "daily cost limit rose"),
        ({"confirm": "off"}, "without a question"),
        ({"corners": "top-left"}, "top-left"),
        ({"resume_after_s": 1}, "after 1 s, not after 3 s"),
        ({"hotkey": ("ctrl", "F9")}, "Ctrl+F9"),
        ({"host": "127.0.0.1:2"}, "now go to 127.0.0.1:2"),
    ],
)
def test_each_weakened_safeguard_is_named(change, warning):
    (found,) = weakened_safeguards(config().as_record(), config(**change).as_record())
    assert warning in found


def test_a_stricter_configuration_raises_no_warning():
    stricter = config(limits=Limits(5, 5, 1, 1), confirm="every", resume_after_s=0)
    assert (
        weakened_safeguards(config().as_record(), stricter.as_record())
        == weakened_safeguards(None, config().as_record())
        == []
    )
