"""From flags, settings and the models file to one model at one address."""

import json
from dataclasses import asdict

import pytest

from agent.providers.models import default_model
from app.cli import doctor
from app.config.settings_file import load_settings
from app.errors import UsageError
from app.gui.consent.model_facts import has_price, model_caveats, model_facts
from app.gui.consent.weakened_safeguards import weakened_safeguards
from app.session.model_choice import endpoint_for, with_model, with_same_model
from app.session.request import SessionRequest
from safety.geometry import Point, Rect
from safety.view.viewport import Viewport
from tests.support.claude import DUMMY_KEY, LOOK, Refuse, Say
from tests.support.gpt import Gpt
from tests.support.local_model import GRID_MODEL, PIXEL_MODEL, LocalModel
from tests.support.session_config import config


@pytest.fixture
def settings_file(handrail_home):
    return handrail_home / "settings.toml"


@pytest.fixture
def models_file(handrail_home):
    return handrail_home / "models.toml"


def proposed(base_url=None, **options):
    """Nothing is sent: these are only the terms for the consent dialog."""
    return with_model(config(), SessionRequest("Task", options=options, base_url=base_url), load_settings(options))


def test_a_provider_brings_its_own_model_and_address(settings_file, monkeypatch):
    settings_file.write_text("model = 'claude-opus-5-6'")
    assert (proposed().provider, proposed(provider="Anthropic").model) == ("anthropic", "claude-opus-5-6")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    chosen = proposed(provider="OpenAI")
    assert (chosen.model, chosen.host) == (default_model("openai"), "api.openai.com") and has_price(chosen)
    settings_file.write_text("provider = 'local'\nmodel = 'mine'\nlocal_url = 'http://localhost:2'")
    assert (proposed().host, proposed("http://127.0.0.1:3").host) == ("localhost:2", "127.0.0.1:3")


def test_a_handed_over_request_and_a_follow_up_keep_their_address(settings_file, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    sent = json.dumps(asdict(SessionRequest("Task")))
    monkeypatch.delenv("OPENAI_BASE_URL")
    settings_file.write_text("provider = 'openai'")
    request = SessionRequest(**json.loads(sent))
    first = with_model(config(), request, load_settings())
    settings_file.write_text("provider = 'gemini'")
    later = with_same_model(request, first)
    assert first.host == "127.0.0.1:1" and with_model(config(), later, load_settings(later.options)) == first


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"provider": "llama"}, "--provider cannot be 'llama': it must be 'anthropic', 'openai', 'gemini' or 'local'"),
        ({"provider": "local"}, "Choose one of the local server's models"),
        ({"model": "gpt-5.4"}, "--provider openai"),
        ({"provider": "gemini", "base_url": "127.0.0.1:1"}, "web address .* GOOGLE_GEMINI_BASE_URL"),
        ({"base_url": "http://127.0.0.1\n:1"}, "web address"),
    ],
)
def test_a_wrong_choice_says_what_to_do(choice, message):
    with pytest.raises(UsageError, match=message):
        proposed(**choice)


@pytest.mark.parametrize(
    ("provider", "model", "url", "stays"),
    [
        ("local", GRID_MODEL, "http://127.0.0.1:1", True),
        ("local", GRID_MODEL, "http://LOCALHOST:1/v1", True),
        ("local", GRID_MODEL, "http://[::1]:1", True),
        ("local", GRID_MODEL, "http://localhost.example", False),
        ("local", GRID_MODEL, "http://127.0.0.1:1@models.example", False),
        ("local", "qwen3-vl:235b-cloud", "http://127.0.0.1:1", False),
        ("openai", "gpt-5.4", "http://127.0.0.1:1", False),
    ],
)
def test_consent_says_that_nothing_leaves_only_of_a_local_model_on_loopback(provider, model, url, stays):
    said = model_facts(proposed(url, provider=provider, model=model))["Screenshots"]
    assert ("Nothing leaves" in said) == stays and ("unencrypted" in said) == url.endswith("example")


def test_a_local_models_family_decides_its_coordinates_and_image_size():
    def model(model_id):
        return endpoint_for(SessionRequest(None), load_settings({"provider": "local", "model": model_id})).model

    assert [model(one).coordinates for one in ("Qwen/Qwen3-VL-8B", PIXEL_MODEL)] == ["grid", "pixels"]
    viewport = Viewport(Rect(0, 0, 1920, 1080), proposed(provider="local", model=PIXEL_MODEL).image_limits)
    assert viewport.size == (1316, 728) and viewport.to_desktop(Point(1315, 727)) == (1919, 1079)
    assert "may miss" in str(model_caveats(proposed(provider="local", model="other")))
    assert "may miss" not in str(model_caveats(proposed(provider="local", model=GRID_MODEL)))


def test_the_persons_file_adds_and_changes_models_and_its_prices_are_pointed_out(models_file):
    models_file.write_text(
        '["mine.1"]\nprovider = "local"\nmatches = ["mine*"]\ncoordinates = "grid"\nmax_image_edge = 800\n'
        "[claude-sonnet-5-6]\nusd_per_million = { input = 0, output = 0 }\n"
    )
    mine = proposed(provider="local", model="Mine:latest")
    assert (mine.model, mine.image_limits.max_edge, mine.guesses_coordinates) == ("Mine:latest", 800, False)
    assert "a price that you have set" in weakened_safeguards(None, proposed().as_record())[0]
    assert not weakened_safeguards(None, proposed(model="claude-opus-5-6").as_record())


def test_the_models_file_takes_its_choices_in_any_case(models_file):
    models_file.write_text('[Mine]\nname = ""\nprovider = "LOCAL"\ncoordinates = " Grid"')
    model = endpoint_for(SessionRequest(None), load_settings({"provider": "local", "model": "Mine"})).model
    assert (model.name, model.coordinates, model.max_images) == ("Mine", "grid", 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[mine", "cannot be read.*Fix it"),
        ("[mine]".encode("utf-16"), "UTF-8"),
        (b"provider = 'local'", "under a heading"),
        (b"[mine]", "provider is missing"),
        (b"[gpt-5.4]\nprovider = 'openai'", "needs quotes"),
        (b"[mine]\nprovider = 'local'\ncoordinate = 'grid'", "Did you mean coordinates"),
        (b"[mine]\nprovider = 'openai'\ncoordinates = 'grid'", 'must be "pixels"'),
        (b"[mine]\nprovider = 'anthropic'\ntool = 'computer'", "tool must be computer_toolset"),
        (b"[mine]\nprovider = 'local'\nusd_per_million = { input = 1 }", "takes input and output"),
        (b"[mine]\nprovider = 'local'\nusd_per_million = { input = nan, output = 1 }", "input cannot be nan"),
    ],
)
def test_a_fault_in_the_models_file_is_named_and_starts_no_session(content, message, models_file):
    models_file.write_bytes(content)
    with pytest.raises(UsageError, match=f"models.toml.*{message}"):
        proposed()


def test_the_doctor_finds_a_local_model_that_cannot_call_tools(monkeypatch, capsys):
    def said(*turns, connect):
        local.script = list(turns)
        status = doctor.run(live=False, connect=connect, provider="local", model=GRID_MODEL, base_url=local.url)
        (line,) = [line for line in capsys.readouterr().out.splitlines() if "Tool calls:" in line]
        return status, line.split()[0], line

    monkeypatch.setattr("safety.doctor.checks.desktop_findings", lambda _: ())
    words = Say(text="I have taken a screenshot.")
    with LocalModel() as local:
        assert said(words, Say([LOOK]), connect=True)[:2] == (0, "ok")
        assert said(words, words, connect=False)[:2] == (0, "warning")
        status, verdict, line = said(words, Say(), connect=True)
        assert (status, verdict) == (1, "failed") and "--jinja" in line
        assert "does not support tools" in said(Refuse(400, message="It does not support tools"), connect=True)[2]
        assert not any(request.image_bytes for request in local.received)


def test_the_doctor_examines_the_chosen_provider(monkeypatch, capsys, models_file):
    def said(**choice):
        status = doctor.run(live=False, **choice)
        return status, capsys.readouterr().out

    monkeypatch.setattr("safety.doctor.checks.desktop_findings", lambda _: ())
    with Gpt() as gpt, LocalModel() as local:
        status, words = said(provider="openai", base_url=gpt.url)
        assert status == 0 and "set OPENAI_API_KEY" in words and "Connection" not in words
        for key, expected, phrase in ((DUMMY_KEY, 0, "It offers gpt-6.2-sol"), ("wrong-dummy", 1, "not accepted")):
            monkeypatch.setenv("OPENAI_API_KEY", key)
            status, words = said(provider="openai", base_url=gpt.url, connect=True)
            assert status == expected and phrase in words and key not in words
        assert f"Choose from: {GRID_MODEL}, {PIXEL_MODEL}" in said(provider="local", base_url=local.url)[1]
    assert "Start the model server" in said(provider="local", base_url=local.url)[1]
    models_file.write_text("[mine]")
    status, words = said()
    assert status == 1 and "provider is missing" in words
