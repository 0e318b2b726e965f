"""Every setting, declared once: its type, limits, default, label, group, help and flag.

Validation, the settings window, the flags and the table in docs/reference.md all come from here. After a change, run:
python -m tests.reference_tables
"""

import sys
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from agent.providers.models import default_model
from agent.providers.services import SERVICES, Effort, ProviderId
from app.config.gateway_types import GatewayUrls, Headers, ProxyUrl, by_provider
from app.config.protected_folders import usual_folders
from app.config.setting_info import Flag, Group, Info
from app.config.setting_types import (
    Amount,
    AnyCase,
    Apps,
    Commands,
    Folders,
    Hosts,
    Hotkey,
    ModelId,
    NotBool,
    Prices,
    QuietTime,
    ScreenshotSize,
    ServerUrl,
    Sites,
    TrustedSites,
)
from safety.actions.registry import ToolGroup
from safety.policy.scope import Scope
from safety.session.limits import Limits

Bound = Literal["gt", "ge", "le"]

_AGENT = Group("Agent", "Who does the work. The provider gets the task and the screenshots.")
_DETAIL = Group(
    "Effort and detail", "More of either can help with a hard task, and makes each step slower and more costly."
)
_GATEWAY = Group(
    "Gateway",
    "For a company's gateway or proxy. Passwords and the values of headers are saved in your system's keyring.",
)
_PRICES = Group("Prices", "How a session's cost is counted. No cost limit applies to a model without a price.")
_STOPPING = Group("Stopping and pausing", "Using the mouse or the keyboard pauses the agent. A stop ends the session.")
_QUESTIONS = Group(
    "Questions",
    "Handrail can ask before the agent pays, sends, deletes, installs or the like. It goes by the words on the "
    "screen, so it can miss one.",
)
_LIMITS = Group("Limits", "The agent stops at the first limit that it reaches. You can then let it go on.", columns=2)
_SCOPE = Group(
    "Apps and sites",
    "Where the agent may click and type. Write one on each line. An empty allowed list allows any, and blocked wins "
    "over allowed.",
    columns=2,
)
_TOOLS = Group(
    "Tools",
    "What an agent can do without the mouse, under the same supervision. Restart a connected agent after a change.",
)
_VIRTUAL = Group(
    "Virtual desktop",
    "On Linux the agent can have a screen of its own, while you keep working on yours. Its programs are in a "
    "sandbox only where you tick that for a new session, or give --sandbox.",
)
_PRIVACY = Group("Privacy and log", "What the agent never sees, and how long the log keeps its screenshots.")
_UNDO = Group("Undo", "Before the agent acts, Handrail copies these folders, so that you can take its changes back.")
_ALERTS = Group("Alerts and login", "For when a session ends by itself, or needs your answer.")
GROUPS = (
    _AGENT,
    _DETAIL,
    _GATEWAY,
    _PRICES,
    _STOPPING,
    _QUESTIONS,
    _LIMITS,
    _SCOPE,
    _TOOLS,
    _VIRTUAL,
    _PRIVACY,
    _UNDO,
    _ALERTS,
)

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


class Settings(BaseModel):
    """The checked contents of settings.toml."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    provider: Annotated[
        ProviderId,
        AnyCase,
        Info(
            _AGENT,
            "Provider",
            reference="See [Providers](providers.md).",
            flag=Flag("anthropic, openai, gemini or local", is_for_doctor_too=True),
        ),
    ] = "anthropic"

    model: Annotated[
        ModelId,
        Info(
            _AGENT,
            "Model",
            "Choose one, or type the id of another.",
            reference="The id of a model that can use a computer. A local server has no default. "
            "This key is ignored if `--provider` names another provider.",
            default_in_words="The provider's default, such as `{default}`",
            flag=Flag("a model's id, such as claude-sonnet-5-6", is_for_doctor_too=True),
        ),
    ] = Field(default_factory=lambda earlier: default_model(earlier.get("provider", "")))

    local_url: Annotated[
        ServerUrl,
        Info(
            _AGENT,
            "Address of the local server",
            "For Ollama, llama.cpp, vLLM or another OpenAI-compatible server. Test connection lists its models.",
            reference="The local server's address. Without a path, `/v1` is added.",
        ),
    ] = SERVICES["local"].url

    effort: Annotated[
        Effort,
        AnyCase,
        Info(
            _DETAIL,
            "Effort",
            "How long the model thinks. A provider that lacks this level gets its nearest.",
            reference="How long the agent's model [thinks](providers.md#effort-and-screenshot-size).",
            choices={
                "default": "The model's default",
                "minimal": "Minimal",
                "low": "Low",
                "medium": "Medium",
                "high": "High",
                "xhigh": "Extra high",
                "max": "Maximum",
            },
        ),
    ] = "default"

    screenshot_size: Annotated[
        ScreenshotSize,
        Info(
            _DETAIL,
            "Largest screenshot",
            "In pixels, such as 1920x1080. Leave it empty for about 1366x768, at which models aim best. It does not "
            "apply to connected agents.",
            reference='The [size to shrink screenshots to](providers.md#effort-and-screenshot-size), as `"1920x1080"`.',
            default_in_words="none",
        ),
    ] = ""

    base_url: Annotated[
        GatewayUrls,
        Field(repr=False),
        Info(
            _GATEWAY,
            "Address in place of the provider's",
            reference="The address of a [gateway](providers.md#gateways-and-proxies), for each provider.",
            default_in_words="none",
        ),
    ] = {}

    headers: Annotated[
        Headers,
        Field(repr=False),
        Info(
            _GATEWAY,
            "Headers",
            "Each goes only to its provider's address above. An Anthropic key for a whole organisation needs "
            "anthropic-workspace-id.",
            reference="Further HTTP headers, for each provider. They go only to its saved address.",
            default_in_words="none",
        ),
    ] = {}

    proxy: Annotated[
        ProxyUrl,
        Field(repr=False),
        Info(
            _GATEWAY,
            "Proxy",
            "Such as http://name:password@proxy.example.com:8080. Leave it empty to use the system's.",
            reference="An HTTP proxy for the requests to every model, in place of the system's.",
            default_in_words="none",
        ),
    ] = ""

    prices: Annotated[
        Prices,
        Info(
            _PRICES,
            "Your own prices",
            "In US dollars for a million tokens. Only needed if you pay other prices than the list prices, or use a "
            "model whose price Handrail does not know.",
            reference="US dollars for a million tokens, as in `prices.my-model = { input = 3, output = 15 }`. "
            "`cache_write` and `cache_read` default to `input`. No cost limit applies to a model without a price.",
            default_in_words="none",
        ),
    ] = {}

    hotkey: Annotated[
        Hotkey,
        Info(
            _STOPPING,
            "Stop hotkey",
            "One key with Ctrl, Alt or Super. Press Record, and then those keys.",
            reference="Use one key together with Ctrl, Alt or Super. Pause or a function key also works alone.",
        ),
    ] = "ctrl+alt+shift+k"

    corners: Annotated[
        Literal["any", "top-left"],
        AnyCase,
        Info(
            _STOPPING,
            "Stop corners",
            "Push the pointer into one to stop.",
            reference="A corner counts only if the pointer cannot move past it onto another monitor.",
            choices={"any": "Any outer corner of the screen", "top-left": "Only the top left corner"},
        ),
    ] = "any"

    resume_after_s: Annotated[
        QuietTime,
        Info(
            _STOPPING,
            "Resume after",
            "The agent goes on when your hands have been off for this long, from 1 to 60. With 0 it waits until you "
            "press Resume.",
            unit="seconds",
        ),
    ] = 3

    confirm: Annotated[
        Literal["ask", "deny", "off", "every"],
        AnyCase,
        Info(
            _QUESTIONS,
            "When to ask",
            reference="What Handrail does before the agent [pays, sends or deletes](approvals.md).",
            choices={
                "every": "Ask me before every click and key press",
                "ask": "Ask me before paying, sending or deleting",
                "deny": "Refuse paying, sending and deleting",
                "off": "Do not ask me, except before terminal commands",
            },
            flag=Flag("before paying, sending or deleting: ask, deny or off; every asks before all input", "MODE"),
        ),
    ] = "ask"

    approval_timeout_s: Annotated[
        float,
        Field(ge=1, le=3600),
        NotBool,
        Info(
            _QUESTIONS,
            "Time to answer",
            "From {least} to {most}. If you have not answered by then, the answer is no.",
            reference="If you have not answered by then, the answer is no.",
            unit="seconds",
        ),
    ] = 60

    reviewer_model: Annotated[
        str,
        Field(max_length=200),
        Info(
            _QUESTIONS,
            "Second opinion",
            "A small model, such as claude-haiku-5-5, that checks the actions that Handrail's rules allow. It can only "
            "add a question. Leave it empty for none.",
            reference="A [second model](approvals.md#a-second-opinion) that may add a question. For a model that "
            "Handrail does not know, put the provider first, as in `local/qwen3.5`.",
            default_in_words="none",
        ),
    ] = ""

    new_sites: Annotated[
        Literal["ask", "allow"],
        AnyCase,
        Info(
            _QUESTIONS,
            "Text for a new site",
            reference="Whether Handrail asks before text goes to a [site that is not agreed](sites.md). "
            "`confirm` applies to that question too.",
            choices={
                "ask": "Treat it like sending a message",
                "allow": "Let the agent give text to any site",
            },
        ),
    ] = "ask"

    trusted_sites: Annotated[
        TrustedSites,
        Info(
            _QUESTIONS,
            "Trusted sites",
            "They may get text in every session. Write one on each line, such as example.com or web search.",
            reference="These sites are agreed in every session. “Always allow this site” adds to the list.",
        ),
    ] = []

    max_steps: Annotated[
        int,
        Field(gt=0, le=100_000),
        NotBool,
        Info(
            _LIMITS,
            "Steps in a session",
            "A step is one action, such as a click.",
            unit="steps",
            flag=Flag("end the session after this many actions", "N"),
        ),
    ] = 500

    max_minutes: Annotated[
        Amount,
        Field(le=10_000),
        Info(
            _LIMITS,
            "Time for a session",
            "Waiting for you does not count.",
            unit="minutes",
            flag=Flag("end it after this long, not counting pauses", "N"),
        ),
    ] = 60

    max_cost_usd: Annotated[
        Amount,
        Field(le=10_000),
        Info(
            _LIMITS,
            "Cost of a session",
            "The last reply can go over it.",
            reference="It is checked before each request and action, so the last reply can go over it.",
            unit="US dollars",
            flag=Flag("end it at this cost", "N"),
        ),
    ] = 5

    daily_cost_usd: Annotated[
        Amount,
        Field(le=100_000),
        Info(
            _LIMITS,
            "Cost in a day",
            "For all sessions together.",
            reference="The limit for all of a day's sessions together.",
            unit="US dollars",
        ),
    ] = 20

    typing_delay_ms: Annotated[
        float,
        Field(ge=0, le=200),
        NotBool,
        Info(
            _AGENT,
            "Pause after each character",
            "From {least} to {most}. Try 20 if a program, such as a remote desktop, loses what the agent types.",
            reference="Raise this if a program loses some of the typed text.",
            unit="milliseconds",
        ),
    ] = 0

    allowed_apps: Annotated[
        Apps,
        Info(
            _SCOPE,
            "Allowed apps",
            "By name, such as Firefox. If you list any, all others are blacked out.",
            reference="An empty list allows any app. An entry must match the first whole words of the app's name, "
            "window class or executable, ignoring case.",
            when_empty="Any app",
        ),
    ] = []

    blocked_apps: Annotated[
        Apps,
        Info(
            _SCOPE,
            "Blocked apps",
            "The agent cannot click or type in these.",
            reference="These get no input, even if allowed. An entry can match whole words anywhere in those names.",
        ),
    ] = []

    allowed_sites: Annotated[
        Sites,
        Info(
            _SCOPE,
            "Allowed sites",
            "An address stands for its whole site: example.com includes shop.example.com.",
            reference="An empty list allows any site. An entry includes its subdomains.",
            when_empty="Any site",
        ),
    ] = []

    blocked_sites: Annotated[
        Sites,
        Info(
            _SCOPE,
            "Blocked sites",
            "With any site listed, a page whose address cannot be read is blocked too.",
            reference="These get no input, even if allowed. An entry includes its subdomains.",
        ),
    ] = []

    private_apps: Annotated[
        Apps,
        Info(
            _PRIVACY,
            "Private apps",
            "Blacked out in every screenshot, and closed to the agent's clicks and keys. One on each line.",
            reference="These are blacked out and get no input. Your own list replaces the default.",
            default_in_words="Common password managers and key stores, and `Window previews` on Windows",
            lines=9,
        ),
    ] = [*_PASSWORD_MANAGERS, "Window previews", *_KEY_STORES]

    tools: Annotated[
        list[Annotated[ToolGroup, AnyCase]],
        Info(
            _TOOLS,
            "The agent may",
            reference="The [optional tools](tools.md) that agents get.",
            choices={
                "files": "Read and change files in the shared folders",
                "commands": "Run commands, if you allow each",
                "fetch": "Fetch pages from the web",
                "memory": "Keep notes from one session to the next",
                "skills": "Read the skills that you have put in its folder",
            },
        ),
    ] = []

    shared_folders: Annotated[
        Folders,
        Info(
            _TOOLS,
            "Shared folders",
            "The only folders that file tools, commands and a sandbox reach. Write one on each line.",
            lines=3,
        ),
    ] = []

    fetch_allow_hosts: Annotated[
        Hosts,
        Info(
            _TOOLS,
            "Private hosts that may be reached",
            "Fetch and a sandbox reach only public addresses, and these. Write each as it stands in an address, such "
            "as wiki.office.lan.",
            lines=2,
        ),
    ] = []

    virtual_apps: Annotated[
        Commands,
        Info(
            _VIRTUAL,
            "Programs to start there",
            "One command on each line, such as firefox. They start with an empty home folder.",
            reference="The commands that a [virtual desktop](virtual-desktop.md) starts with.",
        ),
    ] = []

    notifications: Annotated[
        bool,
        Info(
            _ALERTS,
            "Notification",
            "It needs a tray, and says nothing of the task.",
            reference="Shows an [alert](usage.md#alerts-and-starting-at-login) when a session ends or needs you.",
            checkbox="Show a notification",
        ),
    ] = True

    sound: Annotated[
        bool,
        Info(
            _ALERTS,
            "Sound",
            reference="Plays the system's alert sound when a session ends or needs you.",
            checkbox="Play the system's alert sound",
        ),
    ] = False

    keep_days: Annotated[
        Amount,
        Info(
            _PRIVACY,
            "Keep screenshots and copies for",
            "The written log stays until you delete it.",
            reference="Older screenshots, screen text and [copies for undo](undo.md) are removed. The log stays.",
            unit="days",
        ),
    ] = 30

    keep_gib: Annotated[
        Amount, Info(_PRIVACY, "Space for screenshots", "Beyond this, the oldest are deleted.", unit="GiB")
    ] = 2

    protected_folders: Annotated[
        Folders,
        Info(
            _UNDO,
            "Protected folders",
            "Write one on each line, such as ~/Documents. Without any, nothing can be undone.",
            reference="Their files are copied for [undo](undo.md). `[]` switches undo off.",
            default_in_words="Desktop, Documents and Downloads, where they exist",
            lines=4,
        ),
    ] = Field(default_factory=usual_folders)

    undo_gib: Annotated[
        Amount, Info(_UNDO, "Space for copies", "Beyond this, the largest files get no copy.", unit="GiB")
    ] = 5

    undo_file_mib: Annotated[Amount, Info(_UNDO, "Largest file", "A larger file gets no copy.", unit="MiB")] = 200

    @model_validator(mode="before")
    @classmethod
    def _by_provider(cls, values: dict[str, Any]) -> dict[str, Any]:
        return by_provider(values)

    @field_validator("headers")
    @classmethod
    def _without_settings(cls, headers: Headers) -> Headers:
        """A safeguard that is written below the headers' heading must not turn into a header."""
        for name in (name for own in headers.values() for name in own if name in cls.model_fields):
            raise ValueError(f"{name} is a setting. Move it up, above the headers")
        return headers

    def address_of(self, provider: ProviderId) -> str:
        """The saved address of a provider, or else its own."""
        return self.base_url.get(provider) or (self.local_url if provider == "local" else SERVICES[provider].url)

    @property
    def undo_bytes(self) -> int:
        return int(min(self.undo_gib * 2**30, sys.maxsize))

    @property
    def undo_file_bytes(self) -> int:
        return int(min(self.undo_file_mib * 2**20, sys.maxsize))

    @property
    def limits(self) -> Limits:
        return Limits(self.max_steps, self.max_minutes, self.max_cost_usd, self.daily_cost_usd)

    @property
    def scope(self) -> Scope:
        return Scope(**{field.name: tuple(getattr(self, field.name)) for field in fields(Scope)})


INFO = {
    key: next(part for part in field.metadata if isinstance(part, Info)) for key, field in Settings.model_fields.items()
}
FLAGS = {key: info.flag for key, info in INFO.items() if info.flag}


def keys_in(group: Group) -> list[str]:
    return [key for key, info in INFO.items() if info.group is group]


def bound(key: str, kind: Bound) -> float | None:
    """One of a number's limits, by pydantic's name for it. None if it has no such limit."""
    return next((getattr(part, kind) for part in Settings.model_fields[key].metadata if hasattr(part, kind)), None)
