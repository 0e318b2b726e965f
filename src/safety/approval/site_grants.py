"""The sites that may get text in this session, and the words and addresses that may go to any."""

from collections.abc import Iterable
from dataclasses import replace

from safety.policy.agreed_sites import AgreedSite, SiteAgreements

_MOST_SEEN_ADDRESSES = 5000


class SiteGrants:
    """Grows with each yes to a site. `agreements` is its state as the plain value that the rule reads."""

    def __init__(self) -> None:
        self.agreements = SiteAgreements()

    def agree(self, *sites: AgreedSite) -> None:
        self.agreements = replace(self.agreements, sites=(*self.agreements.sites, *sites))

    def note_own_words(self, text: str) -> None:
        """Only for what the person has written themselves."""
        self.agreements = replace(self.agreements, own_words=self.agreements.own_words.with_text(text))

    def note_seen(self, addresses: Iterable[str]) -> None:
        seen = self.agreements.seen_addresses
        kept = seen if len(seen) < _MOST_SEEN_ADDRESSES else frozenset()
        self.agreements = replace(self.agreements, seen_addresses=kept.union(addresses))
