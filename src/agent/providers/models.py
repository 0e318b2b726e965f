"""The models that Handrail knows: those in resources/models.toml, and those in the person's own file."""

import difflib
import functools
import tomllib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from agent.conversation import MAX_PICTURES
from agent.provider import Tokens
from agent.providers.services import SERVICES, ProviderId
from safety.errors import HandrailError
from safety.text import one_line
from safety.view.viewport import MAX_CHOSEN_EDGE, ImageLimits

_LOCAL_PICTURES = 3  # a local model's context is small
_CLAUDE_MAX_PIXELS = 3_600_000  # in any shape, at most its 4784 tokens
# In a request with more images than this, Claude refuses any with a longer side than that.
_CLAUDE_MANY_IMAGES = 20
_CLAUDE_EDGE_OF_MANY = 2000
_CHOICES = ("provider", "tool", "coordinates")


class BadModelsFile(HandrailError):
    pass


def any_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


class Model(BaseModel):
    """One entry of a models file: its limits, prices and way of giving coordinates."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    id: str = Field(max_length=200)  # empty while a local model is yet to be chosen
    name: str = Field(max_length=200)
    provider: ProviderId
    tool: str
    coordinates: Literal["pixels", "grid"]  # the grid runs from 0 to 1000 on each axis
    matches: list[str] = []  # patterns for the ids under which servers offer it
    max_images: int = Field(ge=1, le=MAX_PICTURES)
    max_image_edge: int = Field(default=MAX_CHOSEN_EDGE, ge=256)
    max_image_pixels: int | None = Field(default=None, ge=256 * 256)
    image_multiple_of: int = Field(default=1, ge=1, le=64)
    usd_per_million: dict[str, Annotated[float, Field(ge=0)]] | None = None
    long_prompt_tokens: int | None = Field(default=None, gt=0)
    long_prompt_factor: float = Field(default=1, ge=1)
    long_prompt_output_factor: float | None = Field(default=None, ge=1)  # where it differs

    @model_validator(mode="before")
    @classmethod
    def _with_providers_defaults(cls, entry: dict[str, Any]) -> dict[str, Any]:
        # As in the settings, a choice may be in any case. An empty name would be a blank line in the lists.
        entry = {key: any_case(value) if key in _CHOICES else value for key, value in entry.items()}
        if entry.get("name") == "":
            del entry["name"]
        service = SERVICES.get(str(entry.get("provider")), SERVICES["anthropic"])
        defaults = {
            "name": entry["id"],
            "tool": service.tools[0],
            "coordinates": "grid" if service.id == "gemini" else "pixels",
            "max_images": _LOCAL_PICTURES if service.is_local else MAX_PICTURES,
            "max_image_pixels": _CLAUDE_MAX_PIXELS if service.id == "anthropic" else None,
        }
        return defaults | entry

    @field_validator("usd_per_million")
    @classmethod
    def _with_cache_prices(cls, price: dict[str, float]) -> dict[str, float]:
        if not {"input", "output"} <= price.keys() <= set(Tokens._fields):
            raise ValueError("it takes input and output, and may have cache_write and cache_read")
        return dict.fromkeys(Tokens._fields, price["input"]) | price

    @model_validator(mode="after")
    def _fits_its_provider(self) -> Self:
        if self.tool not in (tools := SERVICES[self.provider].tools):
            raise ValueError(f"tool must be {' or '.join(tools)} for this provider")
        if self.coordinates == "grid" and self.provider in ("anthropic", "openai"):
            raise ValueError('coordinates must be "pixels" for this provider')
        return self

    @property
    def image_limits(self) -> ImageLimits:
        edge = self.max_image_edge
        if self.provider == "anthropic" and self.max_images > _CLAUDE_MANY_IMAGES:
            edge = min(edge, _CLAUDE_EDGE_OF_MANY)
        return ImageLimits(edge, self.max_image_pixels, self.image_multiple_of)


@functools.cache
def _shipped() -> dict[str, Any]:
    return tomllib.loads((files("resources") / "models.toml").read_text("utf-8"))


@functools.cache
def known_models() -> dict[str, Model]:
    """Those that Handrail comes with."""
    return {model_id: Model.model_validate(entry | {"id": model_id}) for model_id, entry in _shipped().items()}


def with_own_models(path: Path) -> dict[str, Model]:
    """An entry for a known model changes only the keys that it has. Raises BadModelsFile."""
    try:
        own = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except FileNotFoundError:
        return known_models()
    except UnicodeDecodeError:
        raise BadModelsFile(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BadModelsFile(f"{path} cannot be read: {error}. Fix it, or remove it.") from None
    models = dict(known_models())
    for given, entry in own.items():
        model_id = given.lower() if given.lower() in known_models() else given
        place = f"[{one_line(given, 60)}] in {path}"
        if not isinstance(entry, dict) or not given.strip():
            raise BadModelsFile(f'{place} is no model. Put it under a heading, such as ["my-model"].')
        if any(
            isinstance(value, dict) and key not in Model.model_fields and "usd" not in key
            for key, value in entry.items()
        ):
            raise BadModelsFile(f'{place} holds another table. An id with a dot needs quotes, as in ["gpt-5.4"].')
        try:
            models[model_id] = Model.model_validate(_shipped().get(model_id, {}) | entry | {"id": model_id})
        except ValidationError as error:
            faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise BadModelsFile(f"{place}: {_complaint(faults[0])}") from None
    return models


def _complaint(fault: Mapping[str, Any]) -> str:
    key = one_line(".".join(map(str, fault["loc"])), 60)
    why = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if fault["type"] == "missing":
        return f"{key} is missing."
    if fault["type"] == "extra_forbidden":
        similar = difflib.get_close_matches(key.lower(), Model.model_fields, n=1)
        return f"{key} is not a key. " + (f"Did you mean {similar[0]}?" if similar else "Remove it.")
    return f"{key} cannot be {one_line(repr(fault['input']), 60)}: {why}." if key else f"{why}."


def default_model(provider: str) -> str:
    """Empty for a local server: only it knows what it has."""
    return next((model.id for model in offered_by(known_models(), provider)), "")


def offered_by(models: Mapping[str, Model], provider: str) -> list[Model]:
    """To choose from. The entries for local models describe families, which a server may or may not have."""
    return [model for model in models.values() if model.provider == provider != "local"]


def find_model(models: Mapping[str, Model], provider: str, model_id: str) -> Model | None:
    """By its id, or else by a pattern. The person's own entries come last, and their patterns win."""
    offered = [model for model in reversed(list(models.values())) if model.provider == provider]
    for model in offered:
        if model.id == model_id:
            return model
    for model in offered:
        if any(fnmatchcase(model_id.lower(), pattern.lower()) for pattern in model.matches):
            return model.model_copy(update={"id": model_id})
    return None


def model_for(models: Mapping[str, Model], provider: str, model_id: str) -> Model:
    """An unknown model gets its provider's defaults, and no price."""
    return find_model(models, provider, model_id) or Model.model_validate({"id": model_id, "provider": provider})


def cost_usd(model: Model | None, tokens: Tokens, own_price: dict[str, float] | None = None) -> float | None:
    """None, never zero, for a model whose price is unknown."""
    if not model or not (price := own_price or model.usd_per_million):
        return None
    costs: dict[str, float] = {kind: count * price[kind] / 1e6 for kind, count in tokens._asdict().items()}
    is_long = model.long_prompt_tokens is not None and sum(tokens) - tokens.output > model.long_prompt_tokens
    if not is_long or price != model.usd_per_million:
        return sum(costs.values())
    output = costs.pop("output") * (model.long_prompt_output_factor or model.long_prompt_factor)
    return output + sum(costs.values()) * model.long_prompt_factor
