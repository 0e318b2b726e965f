"""Every setting in plain words, and the page that it is on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from app.settings_window.editors import Choices, Editor, ListBox, ModelBox, NumberBox, ProviderBox, Switch, TextBox
from app.settings_window.hotkey import HotkeyBox
from app.settings_window.prices import PriceTable


class Field(NamedTuple):
    key: str
    name: str
    editor: Callable[[], Editor]
    hint: str = ""
    unit: str = ""


class Page(NamedTuple):
    title: str
    introduction: str
    fields: list[Field]
    columns: int = 1


_CORNERS = {"any": "Any outer corner of the screen", "top-left": "Only the top left corner"}
_CONFIRM = {
    "every": "Ask me before every click and key press",
    "ask": "Ask me before consequential actions",
    "deny": "Refuse consequential actions",
    "off": "Do not ask me, except before terminal commands",
}

PAGES = [
    Page(
        "Agent",
        "Who does the work. The provider gets the task and the screenshots.",
        [
            Field("provider", "Provider", ProviderBox),
            Field("model", "Model", ModelBox, "Choose one, or type the id of another."),
            Field(
                "local_url",
                "Address of the local server",
                TextBox,
                "For Ollama, llama.cpp, vLLM or another OpenAI-compatible server. Test connection lists its models.",
            ),
            Field(
                "typing_delay_ms",
                "Pause after each character",
                NumberBox,
                "From 0 to 200. Try 20 if a program, such as a remote desktop, loses what the agent types.",
                "milliseconds",
            ),
        ],
    ),
    Page(
        "Prices",
        "How a session's cost is counted. No cost limit applies to a model without a price.",
        [
            Field(
                "prices",
                "Your own prices",
                PriceTable,
                "In US dollars for a million tokens. Only needed if you pay other prices than the list prices, "
                "or use a model whose price Handrail does not know.",
            ),
        ],
    ),
    Page(
        "Stopping and pausing",
        "Using the mouse or the keyboard pauses the agent. A stop ends the session.",
        [
            Field(
                "hotkey", "Stop keys", HotkeyBox, "One key with Ctrl, Alt or Super. Press Record, and then those keys."
            ),
            Field("corners", "Stop corners", partial(Choices, _CORNERS), "Push the pointer into one to stop."),
            Field(
                "resume_after_s",
                "Quiet time",
                NumberBox,
                "The agent goes on when your hands have been off for this long, from 1 to 60. "
                "With 0 it waits until you press Resume.",
                "seconds",
            ),
        ],
    ),
    Page(
        "Questions",
        "Consequential actions are those such as paying, sending, deleting or installing. "
        "Handrail knows them by their words on the screen, and can miss one.",
        [
            Field("confirm", "When to ask", partial(Choices, _CONFIRM)),
            Field(
                "approval_timeout_s",
                "Time to answer",
                NumberBox,
                "From 1 to 3600. If you have not answered by then, the answer is no.",
                "seconds",
            ),
        ],
    ),
    Page(
        "Limits",
        "The agent stops at the first limit that it reaches. You can then let it go on.",
        [
            Field("max_steps", "Steps in a session", NumberBox, "A step is one action, such as a click.", "steps"),
            Field("max_minutes", "Time for a session", NumberBox, "Waiting for you does not count.", "minutes"),
            Field("max_cost_usd", "Cost of a session", NumberBox, "The last reply can go over it.", "US dollars"),
            Field("daily_cost_usd", "Cost in a day", NumberBox, "For all sessions together.", "US dollars"),
        ],
        columns=2,
    ),
    Page(
        "Apps and sites",
        "Where the agent may click and type. Write one on each line. "
        "An empty allowed list allows any, and blocked wins over allowed.",
        [
            Field(
                "allowed_apps",
                "Allowed apps",
                partial(ListBox, "Any app"),
                "By name, such as Firefox. If you list any, all others are blacked out.",
            ),
            Field("blocked_apps", "Blocked apps", partial(ListBox, "None"), "The agent cannot click or type in these."),
            Field(
                "allowed_sites",
                "Allowed sites",
                partial(ListBox, "Any site"),
                "An address stands for its whole site: example.com includes shop.example.com.",
            ),
            Field(
                "blocked_sites",
                "Blocked sites",
                partial(ListBox, "None"),
                "With any site listed, a page whose address cannot be read is blocked too.",
            ),
        ],
        columns=2,
    ),
    Page(
        "Virtual desktop",
        "On Linux the agent can have a screen of its own, while you keep working on yours. It is no sandbox.",
        [
            Field(
                "virtual_apps",
                "Programs to start there",
                partial(ListBox, "None"),
                "One command on each line, such as firefox. They start with an empty home folder.",
            ),
        ],
    ),
    Page(
        "Privacy and log",
        "What the agent never sees, and how long the log keeps its screenshots.",
        [
            Field(
                "private_apps",
                "Private apps",
                partial(ListBox, "None", lines=9),
                "Blacked out in every screenshot, and closed to the agent's clicks and keys. One on each line.",
            ),
            Field("keep_days", "Keep screenshots for", NumberBox, "The written log stays until you delete it.", "days"),
            Field("keep_gib", "Space for screenshots", NumberBox, "Beyond this, the oldest are deleted.", "GiB"),
        ],
    ),
    Page(
        "Alerts and login",
        "For when a session ends by itself, or needs your answer.",
        [
            Field(
                "notifications",
                "Notification",
                partial(Switch, "Show a notification"),
                "It needs a tray, and says nothing of the task.",
            ),
            Field("sound", "Sound", partial(Switch, "Play the system's alert sound")),
        ],
    ),
]
FIELDS = {field.key: field for page in PAGES for field in page.fields}
