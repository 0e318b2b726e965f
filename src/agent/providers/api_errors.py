"""From any provider's errors to sentences that say what to do."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from agent.provider import Flagged, GaveUp, ModelError, RequestTooLarge, TransientError
from agent.providers.endpoint import Endpoint
from agent.providers.gateway_secrets import WORKSPACE_HEADER
from safety.journal.secrets import Secrets
from safety.text import one_line

_LATER = "Wait a few minutes, then continue."
_ONLINE = "Check your internet connection, then continue."
_START_IT = "Start the model server, or check its address in Settings or --base-url."
_KEY_CODES = ("authentication_error", "invalid_api_key", "api_key_invalid")
_BILLING_CODES = ("spend_limit", "billing", "insufficient_quota")
_CONTEXT_CODES = ("context_length_exceeded", "exceed_context_size")
# These have no code to go by. If their wording changes, the person gets the server's own words.
_CONTEXT_WORDS = ("prompt is too long", "maximum context length", "exceeds the maximum number of tokens")
_OWN_SPEND_LIMIT = re.compile(r"specified (workspace )?API usage limits")
_NO_FREE_TIER = re.compile(r"free_tier\w*, limit: 0\b")
_EFFORT_WORDS = re.compile(r"(?i)effort|thinking[ _]level|support thinking")


@dataclass
class Rejection(Exception):
    """A server's error, in no provider's format. One inside a stream has status 200, and only its codes tell."""

    status: int
    said: str = field(default="", repr=False)
    codes: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


def declined() -> ModelError:
    return ModelError("The model declined to go on with this task. Word it differently, or do this part yourself.")


def gave_up(words: str) -> GaveUp:
    said = f" It said: “{one_line(words, 2000)}”" if words else ""
    return GaveUp(f"The model reported that it could not do the task.{said} Word it differently, or try another model.")


def out_of_tokens() -> ModelError:
    """A local server gives one finish reason for both of its limits."""
    return ModelError(
        "The model's reply reached its server's limit on the context or on a reply's length, so none of it was done. "
        "Give the model a longer context on its server, or start a new session for what is left to do."
    )


def reply_too_long(how: str) -> ModelError:
    return ModelError(f"The model's reply {how}, so none of it was done. Continue, or try another model.")


def context_full(endpoint: Endpoint) -> ModelError:
    advice = "Give the model a longer context on its server, or start" if endpoint.service.is_local else "Start"
    return ModelError(
        f"The conversation has grown too long for the model. {advice} a new session for what is left to do."
    )


def cut_off(endpoint: Endpoint) -> TransientError:
    advice = "Check that the address is that of an OpenAI-compatible server." if endpoint.service.is_local else _ONLINE
    return TransientError("The model's reply was cut off", advice)


def unusable(reason: str) -> TransientError:
    return TransientError(
        f"The model's reply could not be used ({one_line(reason, 60)})", "Continue, or try another model."
    )


def unreachable(endpoint: Endpoint, *, is_down: bool) -> ModelError | TransientError:
    what = f"{endpoint.host} cannot be reached"
    if proxy := endpoint.route.proxy_host:
        return TransientError(
            f"{what} through the proxy {proxy}", "Check the proxy and your connection, then continue."
        )
    if not endpoint.service.is_local:
        return TransientError(what, _ONLINE)
    return ModelError(f"{what}. {_START_IT}") if is_down else TransientError(what, _START_IT)


def proxy_refused(said: str, endpoint: Endpoint) -> ModelError | TransientError:
    """`said` begins with the status of the proxy's answer."""
    proxy = f"The proxy {endpoint.route.proxy_host}".strip()
    if said.startswith("407"):
        return ModelError(f"{proxy} wants a user name and a password that it accepts. Put them into its address.")
    what = f"{proxy} did not connect to {endpoint.host} ({quoted(said, endpoint)})"
    advice = "Check the proxy, or ask whoever runs it."
    return TransientError(what, advice) if said.startswith("5") else ModelError(f"{what}. {advice}")


def quoted(said: str, endpoint: Endpoint) -> str:
    secrets = Secrets()
    for secret in endpoint.secrets:
        secrets.add(secret, "[API key]" if secret == endpoint.key else "[secret]")
    return one_line(secrets.scrub(said), 300)


def explain(rejection: Rejection, endpoint: Endpoint) -> ModelError | TransientError:
    service = endpoint.service
    host = endpoint.host
    status = rejection.status
    said = quoted(rejection.said or f"HTTP {status}", endpoint)

    def has_code(*codes: str) -> bool:
        return any(code in rejection.codes.lower() for code in codes)

    if has_code("misalignment_policy_violation"):
        return Flagged(
            f"{service.name} stopped the agent because of its conduct ({said}). What it has done so far stands. "
            "Review this session's log before you go on.",
            said,
        )
    if status == 407:
        return proxy_refused(str(status), endpoint)
    if error := _needs_a_change(rejection, endpoint):
        return error
    if status == 401 or has_code(*_KEY_CODES):
        if endpoint.is_gateway:
            return ModelError(
                f"The API key was not accepted by {host} ({said}). Enter the key for that address under API key, and "
                "check its headers in Settings."
            )
        if not endpoint.key:
            return ModelError(f"{host} wants an API key. Enter it in Handrail under API key.")
        source = service.console or "the server's settings"
        return ModelError(
            f"The API key was not accepted. Copy it from {source}, and enter it in Handrail under API key."
        )
    if not service.is_local and (status == 402 or has_code(*_BILLING_CODES) or "credit balance" in said):
        return ModelError(
            f"Your {service.name} account is out of credit, or at its spending limit. Add credit at {service.console}."
        )
    if has_code(*_CONTEXT_CODES) or any(words in said for words in _CONTEXT_WORDS):
        return context_full(endpoint)
    if status == 413:
        return RequestTooLarge(f"{host} finds the request too large. Start a new session for what is left to do.")
    if status == 429 or has_code("rate_limit"):
        advice = _LATER if service.is_local else f"{_LATER} If it goes on, check your limits at {service.console}."
        return TransientError("The model's rate limit was reached", advice, _retry_after(rejection.headers))
    if status >= 500 or status in (408, 409) or (status == 200 and not has_code("invalid_request_error")):
        # A local server reports a model that cannot see, or does not fit in memory, in this way.
        advice = f"{host} says: {said}" if service.is_local else _LATER
        return TransientError("The model's service is overloaded or faulty", advice, _retry_after(rejection.headers))
    if status == 404 and service.is_local:
        return ModelError(f"{host} has no such model or path ({said}). Choose one of its models, or check the address.")
    if status in (403, 404):
        model = one_line(endpoint.model.id)
        also = " Check the address and the headers too." * endpoint.is_gateway
        return ModelError(
            f"{host} does not let this key use {model} ({said}). Choose another model, or another key.{also}"
        )
    if status < 400 and status != 200:
        return ModelError(f"{host} redirects to another address, which you have not allowed. Check the base URL.")
    return ModelError(f"{host} rejected the request ({said}). Try another model, or start a new session.")


def _needs_a_change(rejection: Rejection, endpoint: Endpoint) -> ModelError | None:
    """For the errors that a setting or the account mends, and that only their words tell apart."""
    service = endpoint.service
    said = quoted(rejection.said, endpoint)
    if rejection.status == 400 and WORKSPACE_HEADER in rejection.said:
        return ModelError(
            f"This key needs the id of a workspace ({said}). In Settings, under Gateway, add the header "
            f"{WORKSPACE_HEADER} with an id such as wrkspc_… from {service.console}, or make a key for one workspace."
        )
    if _OWN_SPEND_LIMIT.search(rejection.said):
        return ModelError(
            f"Your {service.name} account has reached a spending limit that was set for it ({said}). "
            f"Raise the limit at {service.console}, or wait until it starts again."
        )
    if _NO_FREE_TIER.search(rejection.said):
        return ModelError(
            f"{service.name} has no free tier for this model or for computer use. "
            f"Turn on billing for this key's project at {service.console}."
        )
    if rejection.status == 400 and endpoint.effort and _EFFORT_WORDS.search(rejection.said):
        return ModelError(
            f"{one_line(endpoint.model.id)} does not take the effort {endpoint.effort} ({said}). "
            "Choose another in Settings, or the model's default."
        )
    return None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            if (seconds := float(headers[header]) / per_second) >= 0:
                return seconds
    return None
