"""The commands and their options."""

import argparse
import sys
from pathlib import Path

_LEAST_SECONDS = 1
_MOST_SECONDS = 86_400


def parse() -> argparse.Namespace:
    parser = _parser()
    arguments = parser.parse_args()
    if getattr(arguments, "app", None) and arguments.desktop != "virtual":
        parser.error("--app needs --desktop virtual")
    if getattr(arguments, "sandbox", False) and arguments.desktop != "virtual":
        parser.error("--sandbox needs --desktop virtual")
    if arguments.tray and arguments.command:
        parser.error("--tray goes without a command")
    return arguments


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="handrail",
        description="Let an AI agent use your screen, mouse and keyboard, and stay in charge. "
        "Without a command, the window opens.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--tray", action="store_true", help="start in the tray, with the window closed")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    run = commands.add_parser("run", help="do a task, once you have allowed it")
    practice = commands.add_parser("practice", help="watch a script fill in a form; needs no key and no network")
    mcp = commands.add_parser("mcp", help="serve a connected agent, such as Claude Code, on standard input and output")
    run.add_argument("task", metavar="TASK", help="what the agent should do")
    _add_setting_flags(run, "run", shared_with_doctor=False)
    for session in (run, practice, mcp):
        session.add_argument("--monitor", type=int, default=1, metavar="N", help="the monitor to share, from 1")
        session.add_argument(
            "--desktop", choices=["host", "virtual"], default="host", help="your own screen, or one of the agent's own"
        )
    for session in (run, mcp):
        session.add_argument(
            "--app", action="append", metavar="COMMAND", help="a program for the virtual desktop; may be repeated"
        )
        session.add_argument(
            "--sandbox", action="store_true", help="confine its programs to the shared folders and Handrail's proxy"
        )
    mcp.add_argument(
        "--answer-within",
        type=_seconds,
        metavar="SECONDS",
        help="answer each call by then, even if it waits",
    )
    mcp.add_argument("--points", choices=["pixels", "grid"], help="how the client's model gives points")
    commands.add_parser("stop", help="stop the running session")
    hook = "a client's before-tool hook: after your stop, it refuses that client its own tools"
    commands.add_parser("hook", help=hook, description=f"This is {hook}.")
    doctor = commands.add_parser("doctor", help="check each thing that a session needs")
    doctor.add_argument("--live", action="store_true", help="then try capture, input and a stop for real, in a window")
    doctor.add_argument(
        "--report", type=Path, metavar="FILE", help="write a bug report; with --live, try more safeguards"
    )
    doctor.add_argument(
        "--test-connection", action="store_true", help="try the key too, and fail if a local model is unfit"
    )
    for command, chooser in (("run", run), ("doctor", doctor)):
        _add_setting_flags(chooser, command, shared_with_doctor=True)
        chooser.add_argument("--base-url", metavar="URL", help="where requests go, in place of the provider's address")
    policy = commands.add_parser("policy", help="see what would be asked").add_subparsers(dest="action", required=True)
    policy.add_parser("explain", help="answer each JSON line on standard input with allow, ask or deny")
    _add_connect(commands.add_parser("connect", help="add Handrail to another agent's config, or take it out"))
    helper = commands.add_parser("helper", help="install or remove the extension that Handrail uses on GNOME (Wayland)")
    helper.add_argument("action", nargs="?", choices=["status", "install", "remove"], default="status")
    status = commands.add_parser("status", help="say whether a session is running")
    sessions = commands.add_parser("sessions", help="read, export, check or delete the log")
    for reader in (status, *_add_sessions(sessions)):
        reader.add_argument("--json", action="store_true", help="print JSON, for scripts")
    return parser


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not _LEAST_SECONDS <= seconds <= _MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"must be a number of seconds from {_LEAST_SECONDS} to {_MOST_SECONDS}")
    return seconds


def _add_setting_flags(parser: argparse.ArgumentParser, command: str, *, shared_with_doctor: bool) -> None:
    """Adds the flags that stand for settings, but only if their command is named: the settings are slow to load."""
    if command not in sys.argv:
        return
    from app.config.setting_info import flag_for
    from app.config.settings import FLAGS

    for key, flag in FLAGS.items():
        if flag.is_for_doctor_too == shared_with_doctor:
            parser.add_argument(flag_for(key), metavar=flag.metavar, help=flag.help)


def chosen_settings(arguments: argparse.Namespace) -> dict[str, str]:
    """The settings that were given as flags, as yet unchecked."""
    from app.config.settings import FLAGS

    return {key: value for key in FLAGS if (value := getattr(arguments, key, None)) is not None}


def _add_connect(parser: argparse.ArgumentParser) -> None:
    if "connect" not in sys.argv:  # the other commands need not load the clients
        return
    from app.connect.clients import CLIENTS

    parser.add_argument("client", choices=list(CLIENTS), metavar="CLIENT", help=", ".join(CLIENTS))
    parser.add_argument("--yes", action="store_true", help="make the change without asking")
    parser.add_argument("--no-hook", action="store_true", help="without the hook that lets a stop halt its own tools")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--print", action="store_true", help="only print the server's config")
    instead.add_argument("--remove", action="store_true", help="take Handrail and its hook out")


def _add_sessions(parser: argparse.ArgumentParser) -> list[argparse.ArgumentParser]:
    """Adds the subcommands of `sessions`, and returns those that can print JSON."""
    sessions = parser.add_subparsers(dest="action", required=True)
    listing = sessions.add_parser("list", help="all sessions, newest first")
    listing.add_argument(
        "--search", default="", metavar="WORDS", help="in tasks, targets, typed text and changed files"
    )
    show = sessions.add_parser("show", help="one session: its summary, then step by step")
    export = sessions.add_parser("export", help="write one session to one self-contained file")
    export.add_argument("--format", choices=["html", "jsonl", "csv"], required=True)
    export.add_argument("--output", type=Path, required=True, metavar="FILE")
    export.add_argument("--no-content", action="store_true", help="leave out images, screen texts and typed text")
    verify = sessions.add_parser("verify", help="exit with 1 if an event or image was changed or removed")
    delete = sessions.add_parser("delete", help="remove a session's text, images and old versions of files for good")
    changes = sessions.add_parser("changes", help="the files that changed in the protected folders")
    undo = sessions.add_parser("undo", help="take the agent's changes to files back")
    redo = sessions.add_parser("redo", help="make those changes again")
    for command in (show, export, verify, delete, changes, undo, redo):
        command.add_argument("id", metavar="ID", help="a session's id, or: last")
    for command in (undo, redo):
        command.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    return [listing, show, changes]
