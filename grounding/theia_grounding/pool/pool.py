"""A queue of calls, served by a thread and a worker process for each device."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from dataclasses import dataclass, field
from typing import Any

from theia_grounding.pool.admission import Admission
from theia_grounding.pool.protocol import WorkerInfo
from theia_grounding.pool.slot import Policy, Slot
from theia_grounding.pool.worker import Launch, Spawn, WorkerDiedError
from theia_grounding.priority import GaveWayError, is_urgent
from theia_grounding.status import EngineStatus, State
from theia_grounding.types import GroundingError, Image


@dataclass(frozen=True, slots=True)
class Call:
    method: str
    image: Image
    arguments: tuple[Any, ...] = ()


@dataclass(eq=False, slots=True)
class _Job:
    call: Call | None
    """None only loads a worker."""
    slot: Slot | None = None
    """None is any slot."""
    result: Future[Any] = field(default_factory=Future)
    urgent: bool = field(default_factory=is_urgent.get)
    wanted: bool = True
    may_retry: bool = True
    batch: object = field(default_factory=object)
    """Jobs that share it are of no use once one of them has failed."""


class Pool:
    """Thread-safe. Its threads sleep without a timer unless a backoff or an unload is due."""

    def __init__(
        self, name: str, launch: Launch, devices: Sequence[str], policy: Policy, spawn: Spawn
    ) -> None:
        self._name, self._launch, self._policy = name, launch, policy
        # Urgent calls have places of their own, which the others cannot fill.
        places = len(devices) + policy.queue_size
        self._admissions = {urgent: Admission(name, places) for urgent in (False, True)}
        self._changed = threading.Condition()  # Guards the jobs, busy, launch and closed.
        self._jobs: list[_Job] = []
        self._busy: dict[Slot, _Job] = {}
        self._closed = False
        self._slots = [Slot(name, device, policy, spawn, self._wake) for device in devices]
        self._threads = [
            threading.Thread(target=self._serve, args=(slot,), name=f"{name}-pool", daemon=True)
            for slot in self._slots
        ]
        for thread in self._threads:
            thread.start()

    @property
    def size(self) -> int:
        return len(self._slots)

    def use(self, launch: Launch) -> None:
        """Workers of another launch finish what they are doing, and are then replaced."""
        with self._changed:
            if launch != self._launch:
                self._launch = launch
                for slot in self._slots:
                    slot.forget()
                self._changed.notify_all()

    def start(self) -> None:
        """Load every worker in the background."""
        self._submit([_Job(None, slot) for slot in self._slots])

    def warm(self) -> None:
        with self._admissions[is_urgent.get()].enter():
            cold = [slot for slot in self._slots if not self._is_warm(slot)]
            self._complete([_Job(None, slot) for slot in cold], self._policy.start_timeout)

    def infos(self) -> list[WorkerInfo]:
        """What the workers said when they last loaded; loads one if none ever has."""
        while not (known := [slot.info for slot in self._slots if slot.info is not None]):
            with self._admissions[is_urgent.get()].enter():
                self._complete([_Job(None)], self._policy.start_timeout)
        return known

    def run(self, calls: Sequence[Call]) -> list[Any]:
        """Spread the calls over the workers, under one deadline that a first load does not use."""
        with self._admissions[is_urgent.get()].enter():
            if not any(self._is_warm(slot) for slot in self._slots):
                self._complete([_Job(None)], self._policy.start_timeout)
            batch = object()
            return self._complete([_Job(call, batch=batch) for call in calls], self._policy.timeout)

    def status(self) -> EngineStatus:
        workers = [worker for slot in self._slots if (worker := slot.worker) and worker.alive]
        infos = [info for slot in self._slots if (info := slot.info)]
        error = next((error for slot in self._slots if (error := slot.load_error)), None)
        state: State = "failed" if error else "idle"
        if any(self._is_warm(slot) for slot in self._slots):
            state = "ready"
        elif self._busy or self._jobs:
            state = "loading"
        return EngineStatus(
            self._name,
            state,
            device=", ".join(dict.fromkeys(info.device for info in infos)) or None,
            runtime=infos[0].runtime if infos else None,
            detail=error.message if error else "",
            remedy=error.remedy if error else "",
            pids=tuple(worker.pid for worker in workers),
            restarts=sum(slot.restarts for slot in self._slots),
            queue_depth=sum(admission.depth for admission in self._admissions.values()),
        )

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._refuse_hopeless()
            self._changed.notify_all()
        for slot in self._slots:
            slot.shut()
        for thread in self._threads:
            thread.join()

    def _is_warm(self, slot: Slot) -> bool:
        worker = slot.worker
        return slot.loaded and worker is not None and worker.alive and worker.launch == self._launch

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _submit(self, jobs: Sequence[_Job], *, first: bool = False) -> None:
        with self._changed:
            self._jobs = [*jobs, *self._jobs] if first else [*self._jobs, *jobs]
            self._jobs.sort(key=lambda job: not job.urgent)
            self._refuse_hopeless()
            self._make_way()
            self._changed.notify_all()

    def _make_way(self) -> None:
        """Interrupts other calls for as long as an urgent one has no worker."""
        with self._changed:
            free = sum(slot.loaded and slot not in self._busy for slot in self._slots)
            waits = sum(job.urgent for job in self._jobs) > free
            for slot, job in self._busy.items():
                if worker := slot.worker:
                    worker.ask_to_give_way(waits and not job.urgent)

    def _complete(self, jobs: Sequence[_Job], timeout: float) -> list[Any]:
        self._submit(jobs)
        done, late = wait([job.result for job in jobs], timeout, FIRST_EXCEPTION)
        with self._changed:
            # A job that is already running ends in a result that nobody reads.
            self._jobs = [job for job in self._jobs if job not in jobs]
            for job in jobs:
                job.wanted = False
        for result in done:
            result.result()
        if late:
            raise GroundingError(
                "engine_timeout",
                f"The {self._name} engine gave no answer in {timeout:g} s.",
                "Try again with fewer targets or a smaller region, or raise its timeout setting.",
            )
        return [job.result.result() for job in jobs]

    def _refuse_hopeless(self) -> None:
        """Fail the jobs that no slot could serve soon, rather than let them wait."""
        for job in list(self._jobs):
            slots = self._slots if job.slot is None else [job.slot]
            if self._closed:
                reason = ("engine_unavailable", "The daemon is stopping.", "Start it again.")
            elif all(slot.broken for slot in slots) and (error := slots[0].load_error):
                reason = (error.code, error.message, error.remedy)
            else:
                continue
            self._jobs.remove(job)
            job.result.set_exception(GroundingError(*reason))

    def _serve(self, slot: Slot) -> None:
        while not self._closed:
            self._step(slot)
        slot.unload()

    def _step(self, slot: Slot) -> None:
        """Sleep until there is a job or the worker needs attention, and see to it."""
        with self._changed:
            while not (self._closed or self._needs_care(slot)):
                if (job := self._job_for(slot)) is not None:
                    self._jobs.remove(job)
                    self._busy[slot] = job
                    self._changed.notify_all()
                    break
                self._changed.wait(self._next_alarm(slot))
            else:
                job = None
        if job is None:
            self._care_for(slot)
        else:
            self._perform(slot, job)

    def _job_for(self, slot: Slot) -> _Job | None:
        now = time.monotonic()
        free = [each for each in self._slots if each not in self._busy and each.rests_until <= now]
        if slot not in free:
            return None
        # Loaded workers first, always in one order: a lone caller keeps meeting the same caches.
        free.sort(key=lambda each: (not each.loaded, each.load_error is not None))
        own = [job for job in self._jobs if job.slot is slot]
        shared = [job for job in self._jobs if job.slot is None]
        if own:
            return own[0]
        return shared[0] if free.index(slot) < len(shared) else None

    def _next_alarm(self, slot: Slot) -> float | None:
        now = time.monotonic()
        if slot.loaded and self._policy.idle_unload:
            return slot.last_used + self._policy.idle_unload - now
        return max(0.01, slot.rests_until - now) if self._jobs and not slot.loaded else None

    def _needs_care(self, slot: Slot) -> bool:
        idle_for = time.monotonic() - slot.last_used
        expired = 0 < self._policy.idle_unload <= idle_for and not self._jobs
        return slot.loaded and (expired or not self._is_warm(slot))

    def _care_for(self, slot: Slot) -> None:
        worker = slot.worker
        if worker is None or self._closed:
            return
        if not worker.alive:
            slot.fail(worker.cause_of_death())
            self._rewarm(slot)
        else:
            slot.restarts += worker.launch != self._launch
            slot.unload()
        self._wake()

    def _rewarm(self, slot: Slot) -> None:
        if self._policy.keep_warm and not slot.loaded and slot.should_load:
            self._submit([_Job(None, slot)])

    def _perform(self, slot: Slot, job: _Job) -> None:
        value, failure, gave_way = None, None, False
        try:
            if not slot.loaded:
                slot.load(self._launch)
            if job.call is not None:
                self._make_way()
                value = slot.call(job.call.method, job.call.image, job.call.arguments)
        except GaveWayError:
            gave_way = True
        except GroundingError as error:
            failure = error
        except Exception as error:  # noqa: BLE001 (this thread must outlive any one request)
            message = f"The exchange with the {self._name} worker raised {type(error).__name__}."
            failure = GroundingError("engine_failed", message, "Try again.")
            slot.fail(failure)
        with self._changed:
            del self._busy[slot]
            self._rewarm(slot)
            if gave_way:
                self._submit([job] if job.wanted else [], first=True)
            elif failure is None:
                job.result.set_result(value)
            elif job.wanted and job.may_retry and self._is_worth_retrying(slot, job, failure):
                job.may_retry = False
                self._submit([job], first=True)
            else:
                self._jobs = [each for each in self._jobs if each.batch is not job.batch]
                job.result.set_exception(failure)
            self._refuse_hopeless()
            self._changed.notify_all()

    def _is_worth_retrying(self, slot: Slot, job: _Job, failure: GroundingError) -> bool:
        """Finding changes nothing, so it is safe to repeat: after a crash, or on another device."""
        has_alternative = job.slot is None and self.size > 1 and slot.load_error is failure
        return isinstance(failure, WorkerDiedError) or has_alternative
