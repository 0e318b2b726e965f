"""Reading settings.toml as people write it, and saving without disturbing it."""

import stat

import pytest

from app.config.setting_types import Price
from app.config.settings import Settings
from app.config.settings_file import load_settings, read_file
from app.config.settings_writer import ChangedByHandError, InvalidSettingsError, add_trusted_site, save_changes
from app.errors import UsageError

BY_HAND = """\
# Mine
max_steps   = 20  # enough
blocked_apps = [
  "Mail",  # work
  "Steam",
]
confirm = 'EVERY'

[prices.mine]  # from the contract
input = 1  # agreed
output = 2
"""


@pytest.fixture
def file(handrail_home):
    return handrail_home / "settings.toml"


def save(**changes):
    return save_changes(changes, read_file()[1])


@pytest.mark.parametrize(
    ("entry", "host"),
    [
        (" HTTPS://www.Example.com/path?q=a@b#c ", "example.com"),
        ("*.example.com", "example.com"),
        ("*://*.example.com/*", "example.com"),
        (".example.com.", "example.com"),
        ("example.com:8080", "example.com"),
        ("example.com/?next=https://other.example", "example.com"),
        ("https://name:word@shop.example.com", "shop.example.com"),
        ("BÜCHER.de", "xn--bcher-kva.de"),
        ("faß.de", "xn--fa-hia.de"),
        ("www.com", "www.com"),
        ("localhost", "localhost"),
        ("http://intranet", "intranet"),
        ("192.0.2.1:80", "192.0.2.1"),
        ("http://[0:0::1]:8080/", "::1"),
    ],
)
def test_a_site_becomes_its_host(entry, host):
    assert Settings(blocked_sites=[entry]).blocked_sites == [host]


@pytest.mark.parametrize(
    "entry",
    ["", "*", "amazon", "a.com, b.com", "a.*.com", "me@example.com", "file:///etc", "a..com", "a.com:x", "1.2.3"],
)
def test_what_is_no_site_is_refused_by_name(entry, file):
    file.write_text(f"allowed_sites = ['example.com', '{entry}']")
    with pytest.raises(UsageError) as refusal:
        load_settings()
    assert str(refusal.value).startswith("allowed_sites in") and f"cannot hold {entry!r}" in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("private_apps = [' ']", "private_apps in .* one app"),
        ("blocked_apps = ['Mail, Steam']", "blocked_apps in .* one app"),
        ("approval_timeout_s = 0.5", "approval_timeout_s in"),
        ("approval_timeout_s = nan", "approval_timeout_s in"),
        ("prices.m = {input = 1}", "prices.m.output in .* is missing"),
        ("prices.m = {input = -1, output = 1}", "prices.m.input in"),
        ("prices.m = {input = 1, output = inf}", "prices.m.output in"),
        ("prices.m = {input = 1, output = 1, cacheread = 1}", "Did you mean cache_read"),
        ("prices = {m = {input = 1, output = 1}, M = {input = 0, output = 0}}", "twice"),
        ("[prices.m]\ninput = 1\noutput = 1\nblocked_apps = ['Mail']", "Move blocked_apps up"),
    ],
)
def test_a_wrong_value_is_named(content, message, file):
    file.write_text(content)
    with pytest.raises(UsageError, match=message):
        load_settings()


def test_case_and_spaces_do_not_matter_and_cache_prices_follow_the_input(file):
    file.write_text(
        "provider = 'Anthropic'\nmodel = ' Claude-Opus-5-6'\nhotkey = 'CTRL+ALT+F9'\nblocked_apps = [' Mail ']\n"
        "approval_timeout_s = 1\nprices.CLAUDE-OPUS-5-6 = {input = 3, output = 9, cache_read = 0}"
    )
    settings = load_settings()
    assert (settings.model, settings.blocked_apps) == ("claude-opus-5-6", ["Mail"])
    assert settings.prices == {"claude-opus-5-6": Price(input=3, output=9, cache_write=3, cache_read=0)}
    assert "KeePassXC" in settings.private_apps and load_settings({"model": "My-Own"}).model == "My-Own"


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_saving_changes_only_what_differs(mark, ending, file):
    file.write_bytes((mark + BY_HAND.replace("\n", ending)).encode())
    prices = {"mine": {"input": 1.5, "output": 2}}
    save(max_steps=30, blocked_apps=["Mail", "Chat"], keep_days=7, max_minutes=60, prices=prices)
    expected = BY_HAND.replace("= 20", "= 30").replace("Steam", "Chat").replace("= 1 ", "= 1.5 ")
    expected = expected.replace("'EVERY'\n", "'EVERY'\nkeep_days = 7\n")
    assert file.read_bytes().decode() == mark + expected.replace("\n", ending)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "max_steps = 9 # no line break",
        "prices = 3",
        "[prices]\nold = {input = 1, output = 1}",
        "[prices.old]\ninput = 1\noutput = 1",
        "[prices.old]\ninput = 1\noutput = 1\n[prices.older]\ninput = 1\noutput = 1",
        "prices = {old = {input = 1, output = 1}}",
        "prices.old.input = 1\nprices.old.output = 1\nmax_steps = 9",
    ],
)
@pytest.mark.parametrize("models", [[], ["new.1"], ["old", "new.1"]])
def test_prices_are_saved_into_any_layout(content, models, file):
    file.write_text(content)
    save(prices={model: {"input": 2, "output": 3} for model in models}, confirm="deny")
    settings = load_settings()
    assert {model: price.output for model, price in settings.prices.items()} == dict.fromkeys(models, 3)
    assert settings.confirm == "deny"


def test_defaults_make_no_file(file):
    save(**Settings().model_dump())
    assert not file.exists()


def test_a_link_stays_a_link_and_the_file_becomes_private(file, tmp_path):
    real = tmp_path / "dotfiles" / "handrail.toml"
    real.parent.mkdir()
    real.write_text("max_steps = 9\n")
    real.chmod(0o644)
    file.symlink_to(real)
    with real.open() as reader:
        save(max_steps=8)
        assert reader.read() == "max_steps = 9\n"  # never seen half written
    assert file.is_symlink() and real.read_text() == "max_steps = 8\n"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600 and list(real.parent.iterdir()) == [real]


def test_a_change_by_hand_is_never_lost(file):
    file.write_text("blocked_apps = ['Mail']\n")
    save_changes({"max_steps": 8}, seen={})
    with pytest.raises(ChangedByHandError):
        save_changes({"blocked_apps": ["Chat"], "max_minutes": 1}, seen={})
    assert file.read_text() == "blocked_apps = ['Mail']\nmax_steps = 8\n"


@pytest.mark.parametrize(
    ("content", "refusal"), [("confirm = ask", UsageError), ("max_step = 1", InvalidSettingsError)]
)
def test_a_broken_file_is_left_alone(content, refusal, file):
    file.write_text(content)
    with pytest.raises(refusal):
        save_changes({"max_steps": 8}, seen={})
    assert file.read_text() == content


def test_always_allowing_a_site_keeps_the_rest_of_the_file(file):
    file.write_text(BY_HAND)
    for site in ("shop.example", "localhost:81", "web search", "shop.example"):
        add_trusted_site(site)
    assert load_settings().trusted_sites == ["shop.example", "localhost:81", "web search"]
    assert set(BY_HAND.splitlines()) <= set(file.read_text().splitlines())


def test_a_site_is_not_added_to_a_file_with_a_mistake(file):
    file.write_text("trusted_sites = 3")
    with pytest.raises(UsageError):
        add_trusted_site("shop.example")
    assert file.read_text() == "trusted_sites = 3"
