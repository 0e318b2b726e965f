"""From the Anthropic SDK's errors to sentences that say what to do."""

import contextlib

import anthropic

from agent.provider import ModelError, PassingFault, RequestTooLarge
from safety.text import one_line

CONTEXT_FULL = "The conversation has grown too long for the model. Start a new session for what is left to do."
_NO_CREDIT = "Your Anthropic account is out of credit, or at its spending limit. Add credit in the Claude Console."
_WRONG_KEY = "The API key was not accepted. Copy it from the Claude Console, and enter it in Handrail under API key."
_BILLING_CODES = ("spend_limit", "billing")
_LATER = "Wait a few minutes, then continue."


def explain(error: Exception, host: str, model: str, api_key: str) -> ModelError | PassingFault:
    if not isinstance(error, anthropic.APIStatusError):
        return PassingFault(f"{host} cannot be reached", "Check your internet connection, then continue.")
    # An error inside a stream comes with status 200, and only its type tells what it is.
    status, kind = error.status_code, error.type
    said = one_line(str(error.api_message or f"HTTP {status}").replace(api_key, "[API key]"), 300)
    if status == 401 or kind == "authentication_error":
        return ModelError(_WRONG_KEY)
    if status == 402 or kind == "billing_error" or any(word in (error.error_code or "") for word in _BILLING_CODES):
        return ModelError(_NO_CREDIT)
    # These two have no code to go by. If the wording changes, the person gets the server's own words below.
    if "credit balance" in said:
        return ModelError(_NO_CREDIT)
    if "prompt is too long" in said:
        return ModelError(CONTEXT_FULL)
    if status == 413:
        return RequestTooLarge(f"{host} finds the request too large. Start a new session for what is left to do.")
    if status == 429 or kind == "rate_limit_error":
        advice = f"{_LATER} If it goes on, check your account's limits in the Claude Console."
        return PassingFault("The model's rate limit was reached", advice, _retry_after(error))
    if status >= 500 or status in (408, 409) or (status == 200 and kind != "invalid_request_error"):
        return PassingFault("The model's service is overloaded or faulty", _LATER, _retry_after(error))
    if status in (403, 404):
        return ModelError(f"{host} does not let this key use {model} ({said}). Choose another model, or another key.")
    if status < 400 and status != 200:
        return ModelError(f"{host} redirects to another address, which you have not allowed. Check the base URL.")
    return ModelError(f"{host} rejected the request ({said}). Try another model, or start a new session.")


def _retry_after(error: anthropic.APIStatusError) -> float | None:
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            if (seconds := float(error.response.headers[header]) / per_second) >= 0:
                return seconds
    return None
