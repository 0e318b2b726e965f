"""What the consent dialog says of the model, and of where the screenshots go."""

from agent.models import known_models
from safety.terms import Terms
from safety.text import one_line


def has_price(terms: Terms) -> bool:
    return bool(terms.model and (terms.usd_per_million or terms.model in known_models()))


def model_facts(terms: Terms) -> dict[str, str]:
    name = f"{model.name} ({model.id})" if (model := known_models().get(terms.model or "")) else str(terms.model)
    sent = f"Go to {terms.host}{', unencrypted' if terms.is_unencrypted else ''}, and into the log on this computer."
    return {
        "Agent": one_line(name if has_price(terms) else f"{name}. Its price is unknown, so no cost limit applies."),
        "Screenshots": one_line(sent),
    }
