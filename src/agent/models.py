"""The models that Handrail knows, and their prices."""

import functools
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from agent.provider import Tokens


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    usd_per_million: dict[str, float]
    long_prompt_tokens: int | None = None
    long_prompt_factor: float = 1


@functools.cache
def known_models() -> dict[str, Model]:
    table = tomllib.loads((files("resources") / "models.toml").read_text("utf-8"))
    return {model_id: Model(model_id, **entry) for model_id, entry in table.items()}


def cost_usd(model_id: str | None, tokens: Tokens, own_price: dict[str, float] | None = None) -> float | None:
    """None, never zero, for a model whose price is unknown."""
    if not (model := Model("", "", own_price) if own_price else known_models().get(model_id or "")):
        return None
    cost = sum(count * model.usd_per_million[kind] for kind, count in tokens._asdict().items()) / 1e6
    is_long = model.long_prompt_tokens is not None and sum(tokens) - tokens.output > model.long_prompt_tokens
    return cost * model.long_prompt_factor if is_long else cost
