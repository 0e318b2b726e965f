"""settings.toml: each key's type, bounds and default. docs/reference.md explains them."""

import difflib
import ipaddress
import re
import shlex
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from agent.providers.endpoint import host_of
from agent.providers.models import any_case, default_model, known_models
from agent.providers.services import SERVICES, ProviderId
from app.config import paths
from app.errors import UsageError
from safety.actions.keys import MODIFIERS, parse_chord
from safety.policy.scope import Scope
from safety.policy.sites import ascii_host
from safety.session.limits import Limits
from safety.text import one_line

MOST = Limits(max_steps=100_000, max_minutes=10_000, max_cost_usd=10_000, daily_cost_usd=100_000)

_PASSWORD_MANAGERS = (
    *("1Password", "Bitwarden", "Buttercup", "Dashlane", "Enpass", "KeePass", "KeePass2", "KeePassX", "KeePassXC"),
    *("Keeper Password Manager", "keeperpasswordmanager", "KeeWeb", "LastPass", "NordPass", "Password Safe"),
    *("pwsafe", "Proton Pass", "proton-pass", "QtPass", "Secrets", "gnome-passwordsafe"),
)
_KEY_STORES = (
    *("Seahorse", "KWalletManager", "kwalletmanager5", "Kleopatra", "KGpg", "Authy", "OTPClient"),
    *("Yubico Authenticator", "gcr-prompter", "pinentry"),
    *("com.apple.Passwords", "com.apple.keychainaccess", "com.apple.SecurityAgent"),
    "CredentialUIBroker",
)
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_PLAIN_WORDS = {
    "float_parsing": "it must be a number, such as 2 or 2.5",
    "float_type": "it must be a number",
    "int_parsing": "it must be a whole number",
    "bool_parsing": "it must be true or false",
    "bool_type": "it must be true or false",
    "int_type": "it must be a whole number",
    "int_from_float": "it must be a whole number",
    "string_type": "it must be text, in quotes",
    "string_too_short": "it must not be empty",
    "list_type": 'it must be a list, such as ["one", "another"]',
    "dict_type": "it must be a table of models and their prices",
    "model_type": "it must be a table, such as { input = 3, output = 15 }",
}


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


def _known_spelling(model: str) -> str:
    """An unknown id keeps its case, which may matter to whoever serves it."""
    return model.lower() if model.lower() in known_models() else model


def _server(url: str) -> str:
    try:
        host_of(url)
    except ValueError:
        raise ValueError(f"it must be a web address, such as {SERVICES['local'].url}") from None
    return url


def _app(name: str) -> str:
    # Such an entry would match no app, and so block none.
    if not any(character.isalnum() for character in name) or re.search(r"[,;*\n]", name):
        raise ValueError("each entry must be the name of one app, such as Firefox")
    return name


def _command(line: str) -> str:
    try:
        if shlex.split(line):
            return line
    except ValueError:
        pass
    raise ValueError("each entry must be one command, such as firefox, with its quotes closed")


def _site(entry: str) -> str:
    try:
        host = _host_in(entry)
    except ValueError:
        raise ValueError("each entry must be the address of one site, such as example.com") from None
    # A bare "amazon" is a host too, but not the one that was meant.
    if entry.lower() == host != "localhost" and not re.search("[.:]", host):
        raise ValueError(f"it needs its ending, as in {host}.com; or write http://{host} for a computer of that name")
    return host.removeprefix("www.") if host.count(".") > 1 else host


def _host_in(entry: str) -> str:
    if entry.count(":") > 1 and "/" not in entry and "[" not in entry:
        return str(ipaddress.IPv6Address(entry))
    has_scheme = bool(re.match(r"(?i)(https?|\*)://", entry))
    address = urlsplit("//" + (entry.partition("://")[2] if has_scheme else entry))
    is_mail_address = "@" in address.netloc and not has_scheme
    if re.search(r"[\s\\]", entry) or is_mail_address or address.netloc.endswith(":") or address.port == 0:
        raise ValueError(entry)
    if ":" in (host := address.hostname or ""):
        return str(ipaddress.IPv6Address(host))
    host = ascii_host(host).removeprefix("*.")
    if not _HOST.fullmatch(host):
        raise ValueError(entry)
    return str(ipaddress.IPv4Address(host)) if host.rpartition(".")[2].isdigit() else host


def _with_cache_prices(price: object) -> object:
    if isinstance(price, dict) and "input" in price:
        return price | {kind: price["input"] for kind in ("cache_write", "cache_read") if kind not in price}
    return price


def _each_model_once(prices: object) -> object:
    if isinstance(prices, dict) and len({str(model).strip().lower() for model in prices}) < len(prices):
        raise ValueError("a model is in it twice")
    return prices


_AnyCase = BeforeValidator(any_case)
_Amount = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_not_a_switch)]
_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_not_a_switch)]
_ModelId = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_known_spelling)]
_Apps = list[Annotated[str, AfterValidator(_app)]]
_Sites = list[Annotated[str, AfterValidator(_site)]]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: _Dollars
    output: _Dollars
    cache_write: _Dollars
    cache_read: _Dollars


_Prices = dict[_ModelId, Annotated[Price, BeforeValidator(_with_cache_prices)]]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    provider: Annotated[ProviderId, _AnyCase] = "anthropic"
    model: _ModelId = Field(default_factory=lambda earlier: default_model(earlier.get("provider", "")))
    local_url: Annotated[str, AfterValidator(_server)] = SERVICES["local"].url
    prices: Annotated[_Prices, BeforeValidator(_each_model_once)] = {}
    hotkey: Annotated[str, AfterValidator(_hotkey)] = "ctrl+alt+shift+k"
    corners: Annotated[Literal["any", "top-left"], _AnyCase] = "any"
    resume_after_s: Annotated[float, BeforeValidator(_not_a_switch), AfterValidator(_quiet_time)] = 3
    confirm: Annotated[Literal["ask", "deny", "off", "every"], _AnyCase] = "ask"
    approval_timeout_s: Annotated[float, Field(ge=1, le=3600), BeforeValidator(_not_a_switch)] = 60
    max_steps: Annotated[int, Field(gt=0, le=MOST.max_steps), BeforeValidator(_not_a_switch)] = 500
    max_minutes: Annotated[_Amount, Field(le=MOST.max_minutes)] = 60
    max_cost_usd: Annotated[_Amount, Field(le=MOST.max_cost_usd)] = 5
    daily_cost_usd: Annotated[_Amount, Field(le=MOST.daily_cost_usd)] = 20
    typing_delay_ms: Annotated[float, Field(ge=0, le=200), BeforeValidator(_not_a_switch)] = 0
    allowed_apps: _Apps = []
    blocked_apps: _Apps = []
    allowed_sites: _Sites = []
    blocked_sites: _Sites = []
    private_apps: _Apps = [*_PASSWORD_MANAGERS, "Window previews", *_KEY_STORES]
    virtual_apps: list[Annotated[str, AfterValidator(_command)]] = []
    notifications: bool = True
    sound: bool = False
    keep_days: _Amount = 30
    keep_gib: _Amount = 2

    @property
    def limits(self) -> Limits:
        return Limits(self.max_steps, self.max_minutes, self.max_cost_usd, self.daily_cost_usd)

    @property
    def scope(self) -> Scope:
        return Scope(**{field.name: tuple(getattr(self, field.name)) for field in fields(Scope)})


@dataclass(frozen=True)
class Fault:
    path: tuple[str, ...]  # the key; within the prices, also the model and the kind of token
    complaint: str  # the rest of a sentence that begins with the setting's name

    @property
    def name(self) -> str:
        return one_line(".".join(self.path), 80)


def faults_in(values: Mapping[str, Any]) -> list[Fault]:
    try:
        Settings.model_validate(values)
    except ValidationError as error:
        return [_fault(details) for details in error.errors() if details["type"] != "default_factory_not_called"]
    return []


def _fault(details: Mapping[str, Any]) -> Fault:
    path = tuple(part for part in details["loc"] if isinstance(part, str) and part != "[key]")
    if path[0] == "prices" and path[-1] in Settings.model_fields and len(path) > 1:
        return Fault(path, f"is no price. Move {path[-1]} up, above the prices.")
    if details["type"] == "missing":
        return Fault(path, "is missing.")
    if details["type"] == "extra_forbidden":
        known = Settings.model_fields if len(path) == 1 else Price.model_fields
        similar = difflib.get_close_matches(path[-1].lower(), known, n=1)
        return Fault(path, "is not a setting. " + (f"Did you mean {similar[0]}?" if similar else "Remove it."))
    why = details["msg"].removeprefix("Value error, ").replace("Input should", "it must").rstrip(".")
    verb = "hold" if isinstance(details["loc"][-1], int) else "be"
    shown = one_line(repr(details["input"]), 60)
    return Fault(path, f"cannot {verb} {shown}: {_PLAIN_WORDS.get(details['type'], why)}.")


def read_file() -> tuple[str, dict[str, Any]]:
    """Its exact text, and its values as yet unchecked."""
    path = paths.settings_file()
    try:
        text = path.read_bytes().decode()
        return text, tomllib.loads(text.removeprefix("\ufeff"))
    except FileNotFoundError:
        return "", {}
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path} cannot be read: {error}. Mend it, or remove it to use the defaults.") from None


def load_settings(options: Mapping[str, Any] | None = None) -> Settings:
    """`options` come from the command line or the window, and win over the file."""
    _, values = read_file()
    in_file = _validated(values, lambda name: f"{name} in {paths.settings_file()}")
    options = dict(options or {})
    if any_case(options.get("provider", in_file.provider)) != in_file.provider:
        values.pop("model", None)  # it is the other provider's
    return _validated(values | options, lambda name: "--" + name.replace("_", "-"))


def _validated(values: dict[str, Any], place: Callable[[str], str]) -> Settings:
    if faults := faults_in(values):
        raise UsageError(f"{place(faults[0].name)} {faults[0].complaint}")
    return Settings.model_validate(values)
