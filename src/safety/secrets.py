"""Texts that must not reach the log. They stay in memory for as long as the conversation does."""

import re

PASSWORD, CARD, WITHHELD = "[password]", "[card number]", "[text withheld]"
_SHORT = 4  # anything shorter is replaced only as a whole word


def pieces(text: str) -> list[str]:
    """Each can go to a field of its own."""
    return re.findall(r"[^\t\n]+", text)


class Secrets:
    """What the agent means to type is suspect until its field is known to be no password field."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._suspect: set[str] = set()
        self._cleared: set[str] = set()

    def suspect(self, text: str) -> None:
        self._suspect.update(set(pieces(text)) - self._cleared)

    def clear(self, text: str) -> None:
        self._cleared.update(pieces(text))
        self._suspect.difference_update(pieces(text))

    def add(self, secret: str, placeholder: str) -> bool:
        """Whether it is new."""
        is_new = bool(secret.strip()) and secret not in self._known
        if is_new:
            self._known[secret] = placeholder
            self._suspect.discard(secret)
        return is_new

    def scrub(self, text: str) -> str:
        return _replaced(text, self._known)

    def scrub_suspects(self, text: str) -> str:
        """For the model's words, which may quote what it was about to type."""
        return _replaced(text, dict.fromkeys(self._suspect, WITHHELD) | self._known)

    def as_logged(self, typed: str) -> str:
        return self.scrub(re.sub(r"[^\t\n]+", lambda piece: WITHHELD if piece[0] in self._suspect else piece[0], typed))


def _replaced(text: str, placeholders: dict[str, str]) -> str:
    # Longest first, and a placeholder stays whole even if the password is "password".
    present = {word: word for word in (PASSWORD, CARD, WITHHELD)} | {
        secret.strip(): placeholder for secret, placeholder in placeholders.items() if secret.strip() in text
    }
    patterns = [
        re.escape(secret) if len(secret) >= _SHORT else rf"(?<!\w){re.escape(secret)}(?!\w)"
        for secret in sorted(filter(None, present), key=len, reverse=True)
    ]
    return re.sub("|".join(patterns), lambda found: present[found[0]], text)
