"""What the window and the tray say beside “Let agents ask again”."""

from app.gui.common.translation import tr


def explain_block(stopped_clients: list[str]) -> str:
    """Handrail knows which clients were stopped, but not whether they run its hook."""
    sentences = [tr("A session was stopped or refused, so no connected agent can ask for another.")]
    own_tools = tr("{client} is refused its own shell and file tools too, if it runs Handrail's hook.")
    sentences += [own_tools.format(client=name) for name in stopped_clients]
    if stopped_clients:
        sentences.append(tr("Commands that are already running go on."))
    return " ".join(sentences)
