"""Agrees the sites in those front tabs that could not be read before the consent, as when accessibility was off."""

import asyncio

from safety.approval.site_grants import SiteGrants
from safety.guard.evidence.target_finder import TargetFinder
from safety.journal import events
from safety.policy.agreed_sites import AgreedSite
from safety.session.context import SessionContext

_PATIENCE_S = 3  # a browser builds its tree some time after the switch
_LOOK_AGAIN_S = 0.2


async def agree_late_front_tabs(context: SessionContext, finder: TargetFinder, sites: SiteGrants) -> None:
    """Runs before the agent's first action. A window whose title has changed may show another site, and is left out."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + _PATIENCE_S
    waiting = {(window.id, window.title) for window in context.config.unread_browsers}
    while waiting and clock() < deadline:
        windows = [layer.window for layer in context.inspector.layers()]
        waiting &= {(window.id, window.title) for window in windows}
        for window in (one for one in windows if (one.id, one.title) in waiting):
            tab = await finder.front_tab(window)
            if tab is None or tab.site:
                waiting.discard((window.id, window.title))
            if tab and tab.site and not sites.agreements.is_agreed(tab.site):
                context.log.record(events.SiteAgreed(site=tab.site, by="front_tab"))
                sites.agree(AgreedSite(tab.site, "front_tab"))
        await asyncio.sleep(_LOOK_AGAIN_S if waiting else 0)
