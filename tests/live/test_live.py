"""A real model does a small task on a private X desktop. It costs money: see docs/providers.md."""

import os

import pytest

from agent.providers.services import SERVICES

PROVIDER = os.environ.get("HANDRAIL_LIVE_PROVIDER")
TASK = "In the Notepad window, type Ada into the top field, then click the Count button once. Do nothing else."


@pytest.mark.skipif(not PROVIDER, reason="HANDRAIL_LIVE_PROVIDER is not set")
@pytest.mark.timeout(420)
@pytest.mark.cold_start
def test_a_real_model_types_and_clicks(handrail, notepad):
    handrail.env = {"HANDRAIL_HOME": str(handrail.home)}
    if key := os.environ.get("HANDRAIL_LIVE_KEY"):
        handrail.env[SERVICES[PROVIDER].key_variables[0]] = key
    assert key or SERVICES[PROVIDER].is_local, "Set HANDRAIL_LIVE_KEY."
    options = ["--provider", PROVIDER]
    for option, variable in (("--model", "HANDRAIL_LIVE_MODEL"), ("--base-url", "HANDRAIL_LIVE_URL")):
        options += [option, os.environ[variable]] if variable in os.environ else []
    handrail.configure(max_steps=25, max_minutes=5, max_cost_usd=0.5, approval_timeout_s=1)
    handrail.run(*options, task=TASK)
    handrail.exits(0, seconds=360)
    assert (notepad["line"], notepad["clicks"]) == ("Ada", ["button"]), handrail.output
