"""An agent's final answer, as the message of its session's ending."""

WITHOUT_ACTING = "The agent answered without acting: it took no step in this session."
NO_ANSWER = "The agent's program closed its connection without saying whether the task is done."


def is_empty(answer: str) -> bool:
    """Whether a person would see nothing, as with spaces or zero-width characters alone."""
    return not any(character.isprintable() and not character.isspace() for character in answer)


def final_answer(answer: str, steps: int) -> str:
    """A model that cannot call tools may still claim to have done the task."""
    return answer if steps else f"{WITHOUT_ACTING} It said:\n{answer}"
