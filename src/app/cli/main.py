"""The `handrail` command. Each command loads only what it needs, so that `stop` and `hook` are quick."""

import sys

from app.errors import exit_status
from safety.errors import HandrailError
from safety.system import standard_streams


def _dispatch() -> int:
    if sys.argv[1:] == ["stop"]:  # without even the parser
        from app.cli import stop_and_status

        return stop_and_status.stop()
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["-h"], ["--help"]):  # the parser's status 2 would refuse
        from app.cli import hook

        return hook.run()
    from app.cli.arguments import chosen_settings, parse

    arguments = parse()
    if arguments.version:
        from importlib import metadata

        print(f"handrail {metadata.version('handrail')}")
        return 0
    if arguments.command in ("stop", "status"):
        from app.cli import stop_and_status

        return stop_and_status.stop() if arguments.command == "stop" else stop_and_status.status(as_json=arguments.json)
    if arguments.command == "sessions":
        from app.cli import sessions

        return sessions.run(arguments)
    if arguments.command == "doctor":
        from app.cli import doctor

        choice = chosen_settings(arguments)
        return doctor.run(
            live=arguments.live,
            connect=arguments.test_connection,
            base_url=arguments.base_url,
            report=arguments.report,
            **choice,
        )
    if arguments.command == "policy":
        from app.cli import policy

        return policy.explain()
    if arguments.command == "mcp":
        from app.cli import mcp

        return mcp.run(arguments)
    if arguments.command == "connect":
        from app.cli import connect

        return connect.run(arguments)
    if arguments.command == "helper":
        from app.cli import helper

        return helper.run(arguments.action)
    from app.cli import start

    return start.start(arguments)


def main() -> int:
    standard_streams.accept_any_text()
    try:
        return _dispatch()
    except HandrailError as error:
        print(error, file=sys.stderr)
        if sys.argv[1:] in ([], ["--tray"]):
            from app.gui import start_failure

            start_failure.show_unless_read(str(error))
        return exit_status(error)
