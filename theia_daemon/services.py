"""Builds the daemon's parts and joins them. Nothing else constructs a long-lived object."""

import time
from collections.abc import Mapping

from theia_daemon.acting.aiming import Aimer
from theia_daemon.acting.background import BackgroundActions
from theia_daemon.acting.dispatch import Dispatcher
from theia_daemon.acting.executor import Executor
from theia_daemon.acting.hands import Hands
from theia_daemon.acting.idempotency import Idempotency
from theia_daemon.acting.keyboard import KeyboardActions
from theia_daemon.acting.ledger import Ledger
from theia_daemon.acting.observer import Observer
from theia_daemon.acting.paste import Paster
from theia_daemon.acting.plans import PlanRunner
from theia_daemon.acting.pointer import PointerActions
from theia_daemon.acting.preflight import Preflight
from theia_daemon.acting.stages import StageOpener
from theia_daemon.acting.turns import Turns
from theia_daemon.acting.utilities import UtilityActions
from theia_daemon.acting.windows import WindowActions
from theia_daemon.finding.locator import Locator
from theia_daemon.finding.remembered import Remembered
from theia_daemon.finding.snapshots import Snapshots
from theia_daemon.finding.trees import TreeSource
from theia_daemon.finding.waiter import Waiter
from theia_daemon.history import History
from theia_daemon.home import Home
from theia_daemon.link import DesktopLink
from theia_daemon.metrics import Metrics
from theia_daemon.policy.approvals import Approvals
from theia_daemon.policy.bounds import Bounds, load_manifest
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.reader import Reader
from theia_daemon.policy.stop import StopSwitch
from theia_daemon.policy.vocabulary import Vocabulary
from theia_daemon.recording.recorder import Recorder
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.rendering import Renderer
from theia_daemon.seeing.store import FrameStore
from theia_daemon.settings import Settings
from theia_daemon.tokens import Tokens
from theia_grounding.grounder import Grounder
from theia_grounding.types import LocateOptions
from theia_native.children import spawn_bound
from theia_native.connect import DesktopOptions

_MEGABYTE = 1 << 20


class Services:
    """Building it needs no display, model or worker."""

    def __init__(self, home: Home, settings: Settings, desktop_env: Mapping[str, str]) -> None:
        self.home = home
        self.settings = settings
        self.started = time.monotonic()
        self.tokens = Tokens(home)
        self.metrics = Metrics()
        self.history = History(home.history, int(settings.history_mb * _MEGABYTE))
        self.stop = StopSwitch(home.stop_marker)
        self.approvals = Approvals(settings.approval_timeout_s)
        self.bounds = Bounds(load_manifest(settings.manifest) if settings.manifest else None)
        options = DesktopOptions(desktop_env, settings.input_backend, home.path)
        self.link = DesktopLink(options, self.stop.note_escape)
        self.grounder = Grounder(settings, spawn_bound)
        self._build_looking()
        self._build_acting()

    def close(self) -> None:
        self.stop.close()
        self.hands.release_all()
        self.grounder.close()
        self.link.close()

    def _build_looking(self) -> None:
        link, bounds, grounder, metrics = self.link, self.bounds, self.grounder, self.metrics
        frames = self.frames = FrameStore(self.settings.frame_budget_mb * _MEGABYTE, link.rest)
        camera = self.camera = Camera(frames, bounds, metrics)
        self.renderer = Renderer()
        self.recorder = Recorder(link, camera, self.renderer)
        self.remembered = Remembered(camera)
        self.snapshots = Snapshots(camera, frames, grounder, bounds)
        trees = TreeSource(camera, bounds)
        defaults = LocateOptions(backend=self.settings.backend, strategy=self.settings.strategy)
        self.locator = Locator(
            link, camera, frames, trees, self.remembered, grounder, metrics, defaults
        )
        self.waiter = Waiter(
            link, camera, frames, self.locator, trees, self.snapshots, grounder, bounds
        )

    def _build_acting(self) -> None:
        settings, camera, bounds = self.settings, self.camera, self.bounds
        vocabulary = Vocabulary.load(self.home.vocabulary)
        policy = Policy(settings, vocabulary, Reader(camera, self.grounder), bounds)
        self.turns = Turns(settings.turn_timeout_s)
        self.hands = Hands(settings.hold_timeout_s)
        self.stop.on_stop = self.hands.release_all
        self.ledger = Ledger(self.history, self.metrics)
        self.ledger.listeners.append(self.recorder.note)
        self.idempotency = Idempotency()
        settle_s = settings.settle_timeout_ms / 1000
        observer = Observer(camera, self.frames, self.renderer, bounds, settle_s)
        self.executor = Executor(
            settings=settings,
            link=self.link,
            turns=self.turns,
            hands=self.hands,
            stop=self.stop,
            policy=policy,
            bounds=bounds,
            approvals=self.approvals,
            dispatcher=self._dispatcher(policy),
            observer=observer,
            waiter=self.waiter,
            ledger=self.ledger,
            metrics=self.metrics,
        )
        self.plans = PlanRunner(
            link=self.link,
            turns=self.turns,
            stop=self.stop,
            preflight=Preflight(self.link, policy, self.snapshots, self.waiter),
            opener=StageOpener(self.link, self.locator, policy, bounds, self.ledger),
            executor=self.executor,
            observer=observer,
            ledger=self.ledger,
        )

    def _dispatcher(self, policy: Policy) -> Dispatcher:
        aimer = Aimer(self.camera, self.frames, self.locator, self.snapshots, self.bounds)
        pointer = PointerActions(aimer, policy)
        keyboard = KeyboardActions(aimer, pointer, Paster(self.camera), policy, self.bounds)
        return Dispatcher(
            pointer,
            keyboard,
            BackgroundActions(self.snapshots, aimer, pointer, keyboard, policy, self.bounds),
            WindowActions(self.bounds, self.link.options.env),
            UtilityActions(self.camera, self.waiter, self.bounds),
        )
