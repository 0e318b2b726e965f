"""A safety check that a model's provider has raised. Only the person can confirm it."""

from dataclasses import dataclass

REASON = "The model's provider wants you to confirm this."


@dataclass
class ProviderCheck:
    words: str  # the provider's
    then: tuple[tuple[str, object], ...] = ()  # the later actions that it covers, as yet unchecked
    is_confirmed: bool = False
