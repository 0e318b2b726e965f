"""“Test connection”: asks a provider for its models, which costs nothing and sends nothing of the desktop."""

import asyncio
import re
from dataclasses import replace
from typing import NamedTuple

from agent.providers.endpoint import Endpoint
from agent.providers.process.client import list_models
from app.config.api_keys import ApiKeys, require_key_shape
from app.history import wording
from safety.errors import HandrailError
from safety.text import one_line

_NAMED_MODELS = 12


class ConnectionResult(NamedTuple):
    """What a test found: a sentence for the person, whether all is well, and the models that were listed."""

    words: str
    is_good: bool = False
    models: tuple[str, ...] = ()


def try_connection(endpoint: Endpoint, keys: ApiKeys) -> ConnectionResult:
    """Tests with the stored key. It waits on the keyring and the network."""
    return try_with_key(replace(endpoint, key=keys.find(endpoint.account) or ""))


def try_with_key(endpoint: Endpoint) -> ConnectionResult:
    service = endpoint.service
    if not endpoint.key and not service.is_local:
        variable = service.key_variables[0]
        return ConnectionResult(f"There is no key for {service.name}. Enter one under “API key…”, or set {variable}.")
    try:
        require_key_shape(endpoint.key)
        return _judged(endpoint, tuple(asyncio.run(list_models(endpoint))))
    except HandrailError as error:
        return ConnectionResult(str(error))
    except Exception as error:  # its text could hold the key
        return ConnectionResult(f"The test ended with an unexpected error ({type(error).__name__}). Check the address.")


def _judged(endpoint: Endpoint, models: tuple[str, ...]) -> ConnectionResult:
    chosen = endpoint.model.id
    connected = f"Connected to {endpoint.host}."
    if not models:
        return ConnectionResult(f"{connected} It lists no models.")
    # Servers list a model with its default tag or its date, and take it without.
    if any(re.fullmatch(rf"{re.escape(chosen)}(:latest|-\d{{8}})?", model) for model in models):
        return ConnectionResult(f"{connected} It offers {one_line(chosen)}.", is_good=True, models=models)
    words = f"{connected} It lists {wording.count(len(models), 'model')}"
    words += f", but not {one_line(chosen)}." if chosen else "."
    if endpoint.service.is_local:
        names = ", ".join(one_line(model, 80) for model in models[:_NAMED_MODELS])
        words += f" Choose from: {names}{', …' * (len(models) > _NAMED_MODELS)}"
    return ConnectionResult(words, is_good=not chosen, models=models)
