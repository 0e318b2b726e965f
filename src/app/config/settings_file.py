"""Reads settings.toml."""

import tomllib
from collections.abc import Callable, Mapping
from typing import Any

from agent.providers.models import any_case
from app.config import paths
from app.config.gateway_types import by_provider
from app.config.setting_faults import faults_in
from app.config.setting_info import flag_for
from app.config.settings import Settings
from app.errors import UsageError


def read_file() -> tuple[str, dict[str, Any]]:
    """The file's exact text, and its values as yet unchecked."""
    path = paths.settings_file()
    try:
        text = path.read_bytes().decode()
        return text, tomllib.loads(text.removeprefix("\ufeff"))
    except FileNotFoundError:
        return "", {}
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path} cannot be read: {error}. Fix it, or remove it to use the defaults.") from None


def load_settings(options: Mapping[str, Any] | None = None) -> Settings:
    """The checked settings, or a UsageError. `options`, from the command line or the window, win over the file."""
    _, values = read_file()
    in_file = _validated(values, lambda name: f"{name} in {paths.settings_file()}")
    options = dict(options or {})
    if any_case(options.get("provider", in_file.provider)) != in_file.provider:
        values.pop("model", None)  # it is the other provider's
    return _validated(by_provider(values) | options, flag_for)


def _validated(values: dict[str, Any], place: Callable[[str], str]) -> Settings:
    if faults := faults_in(values):
        raise UsageError(f"{place(faults[0].name)} {faults[0].complaint}")
    return Settings.model_validate(values)
