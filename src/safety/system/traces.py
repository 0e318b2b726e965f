"""Where an unexpected error arose. Its message and its values could hold anything, so they are left out."""

import traceback
from pathlib import Path


class ChildProcessFault(Exception):
    """An unexpected error in one of Handrail's other processes, of which only the trace is known."""

    def __init__(self, trace: str) -> None:
        super().__init__()
        self.trace = trace


def trace_of(error: BaseException | None) -> str:
    lines: list[str] = []
    seen: list[BaseException] = []
    while error and error not in seen:
        lines.append(f"{'caused by ' * bool(seen)}{type(error).__module__}.{type(error).__qualname__}")
        for frame, number in traceback.walk_tb(error.__traceback__):
            code = frame.f_code
            lines.append(
                f"  {frame.f_globals.get('__name__') or Path(code.co_filename).name}:{number} {code.co_qualname}"
            )
        if isinstance(error, ChildProcessFault):
            lines.append(f"caused by {error.trace}")
        seen.append(error)
        error = error.__cause__ or error.__context__
    return "\n".join(lines)
