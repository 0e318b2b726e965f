"""The providers: where each is, and where its key comes from. Nothing here loads an SDK."""

from dataclasses import dataclass
from typing import Literal

ProviderId = Literal["anthropic", "openai", "gemini", "local"]


@dataclass(frozen=True)
class Service:
    id: ProviderId
    name: str
    url: str
    url_variable: str | None
    key_variables: tuple[str, ...]  # the first that is set counts
    console: str  # where keys are made and bills are paid
    tools: tuple[str, ...]  # the versions of its computer tool, newest first

    @property
    def is_local(self) -> bool:
        return self.id == "local"


SERVICES: dict[str, Service] = {
    service.id: service
    for service in (
        Service(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com",
            "ANTHROPIC_BASE_URL",
            ("ANTHROPIC_API_KEY",),
            "platform.claude.com",
            ("computer_toolset_20260801", "computer_20251124", "computer_20250124"),
        ),
        Service(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            "OPENAI_BASE_URL",
            ("OPENAI_API_KEY",),
            "platform.openai.com",
            ("computer",),
        ),
        Service(
            "gemini",
            "Gemini",
            "https://generativelanguage.googleapis.com",
            "GOOGLE_GEMINI_BASE_URL",
            ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
            "aistudio.google.com",
            ("computer_use",),
        ),
        Service(
            "local",
            "Local server",
            "http://127.0.0.1:11434/v1",
            None,
            ("HANDRAIL_LOCAL_API_KEY",),
            "",
            ("computer_use",),
        ),
    )
}
