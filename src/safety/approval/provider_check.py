"""A safety check that a model's provider has raised. Only the person can confirm it."""

from dataclasses import dataclass, replace

from safety.policy.concerns import Concern
from safety.policy.decision import Verdict

_OWN = "The model's provider wants you to confirm this."
_EARLIER = "The model's provider raised a safety check earlier, which you have not confirmed."
_REFUSED_ANYWAY = "Allowing this only answers the provider: you have chosen to refuse all such actions."


@dataclass
class ProviderCheck:
    """A provider's own request for the person's confirmation, and whether it has been given."""

    words: str  # the provider's
    then: tuple[tuple[str, object], ...] = ()  # the later actions that it covers, as yet unchecked
    is_earlier: bool = False  # raised for another action, and still open
    is_confirmed: bool = False

    @property
    def concern(self) -> Concern:
        return Concern("safety_check", _EARLIER if self.is_earlier else _OWN)

    def added_to(self, verdict: Verdict) -> Verdict:
        """The verdict with this check added. It is asked about in every mode, and a denial stays one."""
        if not verdict.concern:
            return verdict if verdict.decision == "deny" else Verdict("ask", self.concern.reason, self.concern)
        is_refused = verdict.decision == "deny"
        reason = " ".join([verdict.concern.reason, self.concern.reason, *[_REFUSED_ANYWAY] * is_refused])
        concern = replace(verdict.concern, reason=reason)
        return replace(verdict, concern=concern) if is_refused else Verdict("ask", reason, concern)
