"""Each provider's stand-in, with a model that it serves."""

from tests.support.claude import Claude
from tests.support.gemini import Gemini
from tests.support.gpt import Gpt
from tests.support.local_model import GRID_MODEL, LocalModel

SERVERS = {"anthropic": Claude, "openai": Gpt, "gemini": Gemini, "local": LocalModel}
MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-6.2-sol", "gemini": "gemini-3.8-flash", "local": GRID_MODEL}
