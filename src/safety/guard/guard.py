"""Builds the pipeline and its stages for one session."""

from safety.approval.store import ApprovalStore
from safety.desktop.protocols import Capture, ElementReader, LabelReader
from safety.guard.approval_stage import ApprovalStage
from safety.guard.evidence.entered_text import EnteredText
from safety.guard.evidence.site_evidence import SiteEvidence
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.file_check import FileCheck
from safety.guard.focus_return import FocusReturn
from safety.guard.freshness import Freshness
from safety.guard.handlers.base import HandlerContext
from safety.guard.pipeline import Pipeline
from safety.guard.prompter import Prompter
from safety.guard.screen_observer import ScreenObserver
from safety.guard.second_opinion import SecondOpinion
from safety.guard.target_checker import TargetChecker
from safety.guard.window_reader import WindowReader
from safety.guard.window_refs import WindowRefs
from safety.policy.boundaries import Boundaries
from safety.policy.decision import Rules
from safety.session.context import SessionContext
from safety.session.loop_detection import LoopDetector
from safety.session.reviewer import Reviewer
from safety.tools.shared_folders import SharedFolders


class Guard:
    """One session's pipeline, and those of its parts that the supervisor also uses. No agent is given it."""

    def __init__(
        self,
        context: SessionContext,
        capture: Capture,
        reader: ElementReader,
        labels: LabelReader,
        reviewer: Reviewer | None,
    ) -> None:
        config = context.config
        self.freshness = Freshness(context.inspector, config.monitor.rect, config.client_processes)
        self.observer = ScreenObserver(context, self.freshness, capture)
        self.finder = TargetFinder(context, self.observer, reader, labels)
        self.windows = WindowRefs(self.freshness, context.interlock.activity)
        self.approvals = ApprovalStore()
        self.approvals.sites.agree(*config.agreed_sites)
        self.approvals.sites.note_own_words(config.own_words)
        entered = EnteredText(context)
        prompter = Prompter(context, self.observer, entered)
        file_check = FileCheck(context, prompter, self.approvals)
        services = HandlerContext(
            context=context,
            observer=self.observer,
            freshness=self.freshness,
            finder=self.finder,
            entered=entered,
            sites=SiteEvidence(context, self.finder, self.approvals),
            approvals=self.approvals,
            loop_detector=LoopDetector(self.observer.watch_for_noise),
            focus_return=FocusReturn(context, self.freshness),
            windows=self.windows,
            reader=WindowReader(context, self.finder),
            shared=SharedFolders(config.tools.shared_folders, config.tools.own_folders),
            check_lost_files=file_check.before_part,
        )
        checker = TargetChecker(context, self.observer, self.finder)
        approval_stage = ApprovalStage(services, checker, prompter)
        boundaries = Boundaries(
            config.monitor.rect,
            config.hotkey,
            client_processes=config.client_processes,
            is_on_gnome=context.is_on_gnome,
        )
        second_opinion = SecondOpinion(context, entered, reviewer)
        self.pipeline = Pipeline(
            services,
            file_check,
            second_opinion,
            approval_stage,
            Rules(boundaries, config.scope, config.confirm, config.is_sandboxed),
        )
