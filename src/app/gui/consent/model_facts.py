"""What the consent dialog says of the model, and of where the screenshots go."""

from agent.providers.models import Model, known_models, model_for
from agent.providers.services import SERVICES
from app.gui.common.destination import destination
from app.gui.common.translation import tr
from safety.session.config import SessionConfig
from safety.text import one_line

_NO_PRICE = tr("The model's price is unknown, so no cost limit applies.")
_GUESS = tr("Handrail does not know how this model gives coordinates, so its clicks may miss.")


def _as_shipped(config: SessionConfig) -> Model:
    return model_for(known_models(), config.provider or "anthropic", config.model or "")


def has_price(config: SessionConfig) -> bool:
    return bool(config.model and (config.usd_per_million or _as_shipped(config).usd_per_million))


def second_opinion_facts(config: SessionConfig) -> dict[str, str]:
    """It is offered where the agent's provider has a small model, which the same key reaches."""
    if reviewer := config.reviewer:
        words = tr("{model} checks actions that the rules allow. The task and the text around them go to {host}.")
        host = destination(reviewer.host, reviewer.route)
        return {tr("Second opinion"): one_line(words.format(model=reviewer.model, host=host))}
    if config.provider and (suggested := SERVICES[config.provider].reviewer) and config.confirm in ("ask", "deny"):
        words = tr("Off. A small model such as {model} can add one: see Settings, under Questions.")
        return {tr("Second opinion"): words.format(model=suggested)}
    return {}


def model_caveats(config: SessionConfig) -> list[str]:
    return [_NO_PRICE] * (not has_price(config)) + [_GUESS] * config.guesses_coordinates


def model_facts(config: SessionConfig) -> dict[str, str]:
    model = _as_shipped(config)
    name = model.id if model.name == model.id else f"{model.name} ({model.id})"
    sent = tr("Go to {host}{unencrypted}, and into the log on this computer.").format(
        host=destination(config.host, config.route), unencrypted=", unencrypted" if config.is_unencrypted else ""
    )
    if config.stays_here:
        sent = tr(
            "Go to {host} and into the log. Nothing leaves this computer, unless that server passes it on."
        ).format(host=config.host)
    return {tr("Agent"): one_line(name), tr("Screenshots"): one_line(sent)}
