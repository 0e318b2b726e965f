"""`handrail doctor`: tries each thing that a session needs, and says how to mend what is missing."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from agent.providers.endpoint import Endpoint
from app.config import api_keys, paths
from app.config.api_keys import ApiKeys
from app.config.setting_faults import faults_in
from app.config.settings import Settings
from app.config.settings_file import load_settings
from app.errors import UsageError
from app.history.terminal import say
from app.session import readiness_checks
from app.session.connection_test import try_with_key
from app.session.doctor_report import report_text
from app.session.local_model_checks import local_model_findings
from app.session.model_choice import endpoint_for, require_fitting_model
from app.session.request import SessionRequest
from safety.actions.keys import parse_chord
from safety.doctor import readiness
from safety.doctor.checks import Answer, Finding, Verdict
from safety.errors import HandrailError
from safety.system import local_socket
from safety.text import one_line
from safety.view import previews


def run(
    *, live: bool, connect: bool = False, base_url: str | None = None, report: Path | None = None, **options: str
) -> int:
    """Prints each finding, and returns the exit status. `options` are flags that win over the settings."""
    if faults := faults_in(options):
        raise UsageError(f"--{faults[0].name} {faults[0].complaint}")
    request = SessionRequest(None, options=options, base_url=base_url)
    if report:
        _write(report, "")  # now, so that a wrong path does not cost the person a whole test
    from_environment = api_keys.take_from_environment()
    about_computer = list(map(_show, readiness_checks.computer_findings(before_self_test=live)))
    has_keyring = any(finding[:2] == ("Keyring", "ok") for finding in about_computer)
    about_model = list(map(_show, _model_findings(request, from_environment, has_keyring=has_keyring, connect=connect)))
    tried: dict[str, Finding] = {}
    try:
        return _conclude(about_computer + about_model, tried, live=live, tries_more=bool(report))
    finally:
        if report:
            _write(report, report_text(about_computer, about_model, list(tried.values())))
            say(f"The report is in {one_line(str(report))}. Read it before you send it.")


def _conclude(findings: list[Finding], tried: dict[str, Finding], *, live: bool, tries_more: bool) -> int:
    """Runs the self-test if it is wanted, and puts its latest findings into `tried`."""
    verdicts = {finding.verdict for finding in findings}
    can_test = all(finding.verdict == "ok" for finding in findings if finding.subject in ("Settings", "Display"))
    if live and can_test and not _passes_self_test(tried, tries_more=tries_more):
        say("\nThe self-test has not passed.")
        return 1
    if "failed" in verdicts:
        say("\nNo session can run until what failed is fixed.")
        if not live:
            _offer_settings()
        return 1
    say("\nA session can run" + (", with the limits that the warnings name." if "warning" in verdicts else "."))
    return 0


def _show(finding: Finding) -> Finding:
    say(f"{finding.verdict:<8} {finding.subject + ':':<18}{one_line(finding.words)}")
    return finding


def _write(report: Path, text: str) -> None:
    """An empty text only tries the file, and leaves what it holds."""
    try:
        with report.open("w" if text else "a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{report} cannot be written: {error.strerror}.") from None


def _offer_settings() -> None:
    for permission in readiness.needed_permissions():
        if permission.fault and sys.stdin and sys.stdin.isatty():
            say(f"Open System Settings at {permission.name}? [y/N]")
            if sys.stdin.readline().strip().casefold() in ("y", "yes"):
                permission.open_settings()


def _passes_self_test(tried: dict[str, Finding], *, tries_more: bool) -> bool:
    def note(finding: Finding) -> None:
        tried[finding.subject] = _show(finding)

    try:
        server = local_socket.Server(paths.control_folder())
    except local_socket.AlreadyRunning:
        # Beside a session, the agent could press Start in a window that is not its own supervisor's.
        raise HandrailError("Handrail is already open. Quit it first, or press “Self-test…” in its window.") from None
    with contextlib.closing(server):
        from app.gui.self_test import standalone

        say("\nThe self-test, which starts when you press Start in its window:")
        hotkey = parse_chord(load_settings().hotkey)
        return standalone.run(server, previews.monitors()[0].rect, hotkey, note, tries_more=tries_more)


def _model_findings(
    request: SessionRequest, from_environment: Mapping[str, str], *, has_keyring: bool, connect: bool
) -> Iterator[Finding]:
    try:
        endpoint = endpoint_for(request, _settings_or_defaults(request))
        if endpoint.model.id:
            require_fitting_model(endpoint)
    except HandrailError as error:
        yield Finding("Model", "failed", str(error))
        return
    yield Finding("Model", *_model(endpoint))
    key, answer = _key(endpoint, from_environment, ask_keyring=has_keyring)
    yield Finding("API key", *answer)
    if connect or endpoint.service.is_local:
        endpoint = replace(endpoint, key=key)
        connection = try_with_key(endpoint)
        if_bad: Verdict = "failed" if connect else "warning"
        yield Finding("Connection", "ok" if connection.is_good else if_bad, connection.words)
        # The providers' own models all call tools. A server elsewhere may charge for the request.
        may_ask_model = endpoint.service.is_local and (connect or endpoint.is_on_this_computer)
        if connection.is_good and endpoint.model.id and may_ask_model:
            yield from local_model_findings(endpoint, if_bad)


def _settings_or_defaults(request: SessionRequest) -> Settings:
    """Falls back on the defaults: a bad file has a finding of its own, and must not hide the state of the key."""
    try:
        load_settings()
    except HandrailError:
        return Settings.model_validate(request.options)
    return load_settings(request.options)


def _model(endpoint: Endpoint) -> Answer:
    if not endpoint.model.id:
        return "warning", "None is chosen. Choose one of the local server's, in Settings or with --model."
    return "ok", f"{endpoint.model.id} ({endpoint.service.name}). Requests would go to {endpoint.host}."


def _key(endpoint: Endpoint, variables: Mapping[str, str], *, ask_keyring: bool) -> tuple[str, Answer]:
    service = endpoint.service
    try:
        from_keyring = (
            readiness_checks.without_hanging(lambda: ApiKeys().find(endpoint.account)) if ask_keyring else None
        )
    except TimeoutError:
        return "", ("warning", "The keyring is locked, or does not answer. Unlock it, and run this again.")
    variable = api_keys.variable_for(service.id, variables) or service.key_variables[0]
    key = from_keyring or variables.get(variable, "")
    place = "the keyring" if from_keyring else variable
    if not key and service.is_local:
        return "", ("ok", "None, and most local servers need none.")
    if not key:
        advice = f"Press “API key…” in Handrail's window, or set {variable}. Practice needs no key."
        return "", ("warning", f"None at hand, or the keyring is locked. {advice}")
    if not api_keys.looks_like_a_key(key):
        return key, ("warning", f"What is in {place} is not an API key. Put the whole key there, without spaces.")
    return key, ("ok", f"Found in {place}. It is tried only with --test-connection.")
