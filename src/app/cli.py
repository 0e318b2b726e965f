"""The `handrail` command. Each command loads only what it needs, so that `stop` is quick."""

import argparse
import io
import sys

from app.errors import exit_status
from safety.errors import HandrailError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="handrail",
        description="Let an AI agent use your screen, mouse and keyboard, and stay in charge. "
        "Without a command, the window opens.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    run = commands.add_parser("run", help="do a task, once you have allowed it")
    practice = commands.add_parser("practice", help="watch a script fill in a form; needs no key and no network")
    run.add_argument("task", metavar="TASK", help="what the agent should do")
    run.add_argument("--provider", help="anthropic")
    run.add_argument("--model", help="a model's id, such as claude-sonnet-5-6")
    run.add_argument("--base-url", metavar="URL", help="where requests go, in place of Anthropic's API")
    run.add_argument(
        "--confirm", metavar="MODE", help="for consequential actions: ask, deny or off; every asks before all input"
    )
    run.add_argument("--max-steps", metavar="N", help="end the session after this many actions")
    run.add_argument("--max-minutes", metavar="N", help="end it after this long, not counting pauses")
    run.add_argument("--max-cost-usd", metavar="N", help="end it at this cost")
    for session in (run, practice):
        session.add_argument("--monitor", type=int, default=1, metavar="N", help="the monitor to share, from 1")
        session.add_argument("--desktop", choices=["host"], default="host", help="your own screen")
    commands.add_parser("stop", help="stop the running session")
    doctor = commands.add_parser("doctor", help="check each thing that a session needs")
    doctor.add_argument("--live", action="store_true", help="then try capture, input and a stop for real, in a window")
    policy = commands.add_parser("policy", help="see what would be asked").add_subparsers(dest="action", required=True)
    policy.add_parser("explain", help="answer each JSON line on standard input with allow, ask or deny")
    status = commands.add_parser("status", help="say whether a session is running")
    sessions = commands.add_parser("sessions", help="read the log").add_subparsers(dest="action", required=True)
    listing = sessions.add_parser("list", help="all sessions, newest first")
    show = sessions.add_parser("show", help="one session, step by step")
    show.add_argument("id", metavar="ID", help="a session's id, or: last")
    for reader in (status, listing, show):
        reader.add_argument("--json", action="store_true", help="print JSON, for scripts")
    return parser


def _dispatch(arguments: argparse.Namespace) -> int:
    if arguments.command in ("stop", "status"):
        from app.commands import remote

        return remote.stop() if arguments.command == "stop" else remote.status(as_json=arguments.json)
    if arguments.command == "sessions":
        from app.commands import sessions

        if arguments.action == "list":
            return sessions.show_list(as_json=arguments.json)
        return sessions.show(arguments.id, as_json=arguments.json)
    if arguments.command == "doctor":
        from app.commands import doctor

        return doctor.run(live=arguments.live)
    if arguments.command == "policy":
        from app.commands import policy

        return policy.explain()
    from app.commands import start

    return start.start(arguments)


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):  # where a pipe gets an old code page
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    arguments = _parser().parse_args()
    try:
        return _dispatch(arguments)
    except HandrailError as error:
        print(error, file=sys.stderr)
        return exit_status(error)
