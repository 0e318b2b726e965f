"""Every setting in plain words, and the page that it is on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from app.gui.common.translation import tr
from app.gui.settings_window.editors import Choices, Editor, ListBox, ModelBox, NumberBox, ProviderBox, Switch, TextBox
from app.gui.settings_window.hotkey import HotkeyBox
from app.gui.settings_window.prices import PriceTable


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


_CORNERS = {"any": tr("Any outer corner of the screen"), "top-left": tr("Only the top left corner")}
_CONFIRM = {
    "every": tr("Ask me before every click and key press"),
    "ask": tr("Ask me before consequential actions"),
    "deny": tr("Refuse consequential actions"),
    "off": tr("Do not ask me, except before terminal commands"),
}

PAGES = [
    Page(
        tr("Agent"),
        tr("Who does the work. The provider gets the task and the screenshots."),
        [
            Field("provider", tr("Provider"), ProviderBox),
            Field("model", tr("Model"), ModelBox, tr("Choose one, or type the id of another.")),
            Field(
                "local_url",
                tr("Address of the local server"),
                TextBox,
                tr(
                    "For Ollama, llama.cpp, vLLM or another OpenAI-compatible server. Test connection lists its models."
                ),
            ),
            Field(
                "typing_delay_ms",
                tr("Pause after each character"),
                NumberBox,
                tr("From 0 to 200. Try 20 if a program, such as a remote desktop, loses what the agent types."),
                "milliseconds",
            ),
        ],
    ),
    Page(
        tr("Prices"),
        tr("How a session's cost is counted. No cost limit applies to a model without a price."),
        [
            Field(
                "prices",
                tr("Your own prices"),
                PriceTable,
                tr(
                    "In US dollars for a million tokens. Only needed if you pay other prices than the list prices, or"
                    " use a model whose price Handrail does not know."
                ),
            ),
        ],
    ),
    Page(
        tr("Stopping and pausing"),
        tr("Using the mouse or the keyboard pauses the agent. A stop ends the session."),
        [
            Field(
                "hotkey",
                tr("Stop keys"),
                HotkeyBox,
                tr("One key with Ctrl, Alt or Super. Press Record, and then those keys."),
            ),
            Field("corners", tr("Stop corners"), partial(Choices, _CORNERS), tr("Push the pointer into one to stop.")),
            Field(
                "resume_after_s",
                tr("Quiet time"),
                NumberBox,
                tr(
                    "The agent goes on when your hands have been off for this long, from 1 to 60. With 0 it waits "
                    "until you press Resume."
                ),
                "seconds",
            ),
        ],
    ),
    Page(
        tr("Questions"),
        tr(
            "Consequential actions are those such as paying, sending, deleting or installing. Handrail knows "
            "them by their words on the screen, and can miss one."
        ),
        [
            Field("confirm", tr("When to ask"), partial(Choices, _CONFIRM)),
            Field(
                "approval_timeout_s",
                tr("Time to answer"),
                NumberBox,
                tr("From 1 to 3600. If you have not answered by then, the answer is no."),
                "seconds",
            ),
        ],
    ),
    Page(
        tr("Limits"),
        tr("The agent stops at the first limit that it reaches. You can then let it go on."),
        [
            Field(
                "max_steps", tr("Steps in a session"), NumberBox, tr("A step is one action, such as a click."), "steps"
            ),
            Field("max_minutes", tr("Time for a session"), NumberBox, tr("Waiting for you does not count."), "minutes"),
            Field(
                "max_cost_usd",
                tr("Cost of a session"),
                NumberBox,
                tr("The last reply can go over it."),
                tr("US dollars"),
            ),
            Field("daily_cost_usd", tr("Cost in a day"), NumberBox, tr("For all sessions together."), tr("US dollars")),
        ],
        columns=2,
    ),
    Page(
        tr("Apps and sites"),
        tr(
            "Where the agent may click and type. Write one on each line. An empty allowed list allows any, "
            "and blocked wins over allowed."
        ),
        [
            Field(
                "allowed_apps",
                tr("Allowed apps"),
                partial(ListBox, tr("Any app")),
                tr("By name, such as Firefox. If you list any, all others are blacked out."),
            ),
            Field(
                "blocked_apps",
                tr("Blocked apps"),
                partial(ListBox, tr("None")),
                tr("The agent cannot click or type in these."),
            ),
            Field(
                "allowed_sites",
                tr("Allowed sites"),
                partial(ListBox, tr("Any site")),
                tr("An address stands for its whole site: example.com includes shop.example.com."),
            ),
            Field(
                "blocked_sites",
                tr("Blocked sites"),
                partial(ListBox, tr("None")),
                tr("With any site listed, a page whose address cannot be read is blocked too."),
            ),
        ],
        columns=2,
    ),
    Page(
        tr("Virtual desktop"),
        tr("On Linux the agent can have a screen of its own, while you keep working on yours. It is no sandbox."),
        [
            Field(
                "virtual_apps",
                tr("Programs to start there"),
                partial(ListBox, tr("None")),
                tr("One command on each line, such as firefox. They start with an empty home folder."),
            ),
        ],
    ),
    Page(
        tr("Privacy and log"),
        tr("What the agent never sees, and how long the log keeps its screenshots."),
        [
            Field(
                "private_apps",
                tr("Private apps"),
                partial(ListBox, tr("None"), lines=9),
                tr("Blacked out in every screenshot, and closed to the agent's clicks and keys. One on each line."),
            ),
            Field(
                "keep_days",
                tr("Keep screenshots for"),
                NumberBox,
                tr("The written log stays until you delete it."),
                "days",
            ),
            Field(
                "keep_gib",
                tr("Space for screenshots"),
                NumberBox,
                tr("Beyond this, the oldest are deleted."),
                tr("GiB"),
            ),
        ],
    ),
    Page(
        tr("Alerts and login"),
        tr("For when a session ends by itself, or needs your answer."),
        [
            Field(
                "notifications",
                tr("Notification"),
                partial(Switch, tr("Show a notification")),
                tr("It needs a tray, and says nothing of the task."),
            ),
            Field("sound", tr("Sound"), partial(Switch, tr("Play the system's alert sound"))),
        ],
    ),
]
FIELDS = {field.key: field for page in PAGES for field in page.fields}
