"""settings.toml: each key's type, bounds and default. docs/reference.md explains them."""

import difflib
import tomllib
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from app import paths
from app.errors import UsageError
from safety.keys import MODIFIERS, parse_chord
from safety.limits import Limits
from safety.text import one_line

MOST = Limits(max_steps=100_000, max_minutes=10_000, max_cost_usd=10_000, daily_cost_usd=100_000)


def _any_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


def _hotkey(text: str) -> str:
    chord = parse_chord(text)
    others = [key for key in chord if key not in MODIFIERS]
    is_rare = {"ctrl", "alt", "super"} & set(chord) or chord[-1] == "Pause" or chord[-1][1:].isdigit()
    if len(others) != 1 or not is_rare:
        raise ValueError('it must be one key with Ctrl, Alt or Super, such as "ctrl+alt+shift+k"')
    return text


def _quiet_time(seconds: float) -> float:
    if seconds and not 1 <= seconds <= 60:
        raise ValueError("it must be from 1 to 60, or 0 to wait for Resume")
    return seconds


_AnyCase = BeforeValidator(_any_case)
_Amount = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_not_a_switch)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    provider: Annotated[Literal["anthropic"], _AnyCase] = "anthropic"
    model: Annotated[str, Field(min_length=1, max_length=200)] = "claude-sonnet-5-6"
    hotkey: Annotated[str, AfterValidator(_hotkey)] = "ctrl+alt+shift+k"
    corners: Annotated[Literal["any", "top-left"], _AnyCase] = "any"
    resume_after_s: Annotated[float, BeforeValidator(_not_a_switch), AfterValidator(_quiet_time)] = 3
    confirm: Annotated[Literal["ask", "deny", "off", "every"], _AnyCase] = "ask"
    approval_timeout_s: _Amount = 60
    max_steps: Annotated[int, Field(gt=0, le=MOST.max_steps), BeforeValidator(_not_a_switch)] = 500
    max_minutes: Annotated[_Amount, Field(le=MOST.max_minutes)] = 60
    max_cost_usd: Annotated[_Amount, Field(le=MOST.max_cost_usd)] = 5
    daily_cost_usd: Annotated[_Amount, Field(le=MOST.daily_cost_usd)] = 20
    allowed_apps: list[str] = []
    blocked_apps: list[str] = []
    allowed_sites: list[str] = []
    blocked_sites: list[str] = []
    private_apps: list[str] = []
    keep_days: _Amount = 30
    keep_gib: _Amount = 2

    @property
    def limits(self) -> Limits:
        return Limits(self.max_steps, self.max_minutes, self.max_cost_usd, self.daily_cost_usd)

    def unenforceable(self) -> list[str]:
        """Restrictions that this version cannot hold. A session must not start as though it could."""
        lists = ("allowed_apps", "blocked_apps", "allowed_sites", "blocked_sites", "private_apps")
        mode = [f'confirm = "{self.confirm}"'] if self.confirm in ("deny", "every") else []
        return mode + [name for name in lists if getattr(self, name)]


def load_settings(options: Mapping[str, Any] | None = None) -> Settings:
    """`options` come from the command line or the window, and win over the file."""
    path = paths.settings_file()
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        values = {}
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path} cannot be read: {error}. Mend it, or remove it to use the defaults.") from None
    _validated(values, lambda key: f"{key} in {path}")
    return _validated(values | dict(options or {}), lambda key: "--" + key.replace("_", "-"))


def _validated(values: dict[str, Any], place: Callable[[str], str]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
    key = one_line(str(first["loc"][0]), 60)
    if first["type"] == "extra_forbidden":
        similar = difflib.get_close_matches(key.lower(), Settings.model_fields, n=1)
        raise UsageError(
            f"{place(key)} is not a setting. " + (f"Did you mean {similar[0]}?" if similar else "Remove it.")
        )
    why = first["msg"].removeprefix("Value error, ").replace("Input should", "it must").rstrip(".")
    raise UsageError(f"{place(key)} cannot be {one_line(repr(first['input']), 60)}: {why}.")
