"""Cases spread over worker processes. A crash or hang costs the case that caused it, and the worker is replaced."""

from __future__ import annotations

import os
import pickle
import select
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.cases import formats
from harness.core.case import Case, result_for
from harness.core.errors import HarnessError
from harness.core.results import Finding, Result, Status
from harness.core.settings import Settings
from harness.registry.backend import Backend
from harness.runner import memory, worker
from harness.runner.process import WorkerProcess

_POLL = 0.2
_NAP = 0.005
# Small cases queue up at a worker, so that it never waits for the parent. They must fit its pipe together.
_QUEUE_DEPTH = 16
_QUEUED_PICKLE = 4_000
_QUEUED_MEMORY = 4 * 2**20


@dataclass(frozen=True, slots=True)
class Order:
    case: Case
    memory: int = 0


@dataclass
class _Seat:
    """A worker, and the orders that it has been sent but has not answered."""

    number: int
    process: WorkerProcess
    inherited: Mapping[int, Case]  # those that it has from the fork, by their `id()`
    orders: deque[Order] = field(default_factory=deque)
    last: str | None = None  # the id of the case that it answered last


class Pool:
    """Runs `task(case, workbench)` in forked workers. The answer to a crash or timeout is a Result."""

    def __init__(self, settings: Settings, backend: Backend | None, task: worker.Task | None = None) -> None:
        worker.import_torch()
        from harness.trial.steps import run_case

        self.size = settings.jobs or default_jobs(settings, backend)
        # Workers must agree on the budget, whenever they start.
        self._settings = replace(settings, memory_mb=memory.budget(settings) // 2**20)
        self._backend = backend
        self._task = task or run_case
        self._scratch = tempfile.TemporaryDirectory(prefix="harness-")
        self._seats: dict[int, _Seat] = {}
        self._waiting: deque[Order] = deque()
        self._cases: dict[int, Case] = {}

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        self.close(gently=kind is None)

    def close(self, gently: bool = True) -> None:
        """Gently, idle workers first give their cards back."""
        try:
            idle = [seat.process for seat in self._seats.values() if gently and not seat.orders]
            for process in idle:
                with suppress(OSError):
                    process.pipe.send(None)
            for process in idle:
                process.has_ended(within=10)
        finally:
            while self._seats:
                self._seats.popitem()[1].process.kill()
            self._scratch.cleanup()

    def run_one(self, case: Case) -> Any:
        ((_, answer),) = self.run([Order(case)])
        return answer

    def run(
        self, orders: Iterable[Order], budget: int = 2**62, waiting: Callable[[list[str]], None] | None = None
    ) -> Iterator[tuple[Case, Any]]:
        """Answers as they arrive. Orders start in turn while they fit `budget` bytes together.

        Where the next does not fit, the last starts if it does, so put the largest first.
        `waiting` is told several times a second which operators are being built.
        """
        self._waiting = deque(orders)
        self._cases = {id(order.case): order.case for order in self._waiting}
        while self._waiting or any(seat.orders for seat in self._seats.values()):
            self._hire()
            while self._waiting and self._assign(budget):
                pass
            if all(len(seat.orders) == _QUEUE_DEPTH for seat in self._seats.values()):
                time.sleep(_NAP)  # waking for every answer would take a core from the workers
            self._wait()
            if waiting:
                waiting(self._being_built())
            for seat in list(self._seats.values()):
                yield from self._attend(seat)

    def _being_built(self) -> list[str]:
        busy = (seat for seat in self._seats.values() if seat.orders)
        return sorted({seat.orders[0].case.op for seat in busy if seat.process.whereabouts.get()[0] == "building"})

    def _wait(self) -> None:
        poller = select.poll()
        for seat in self._seats.values():
            poller.register(seat.process.pipe, select.POLLIN)
        poller.poll(_POLL * 1000)

    def _hire(self) -> None:
        for number in range(self.size):
            if number not in self._seats and len(self._waiting) > sum(not s.orders for s in self._seats.values()):
                card = self._settings.devices[number % len(self._settings.devices)]
                log = Path(self._scratch.name, f"worker{number}.log")
                process = WorkerProcess(self._task, self._settings, self._backend, card, log, self._cases)
                self._seats[number] = _Seat(number, process, self._cases)

    def _assign(self, budget: int) -> bool:
        """Send one order to the least busy worker, if one can go now."""
        waiting = self._waiting
        ready = [seat for seat in self._seats.values() if seat.process.ready]
        if not ready:
            return False
        seat = min(ready, key=lambda candidate: len(candidate.orders))
        # With few orders left, one queued behind a slow case would wait while another worker idles.
        if seat.orders and (len(seat.orders) >= _QUEUE_DEPTH or len(waiting) < 2 * self.size or len(ready) < self.size):
            return False
        taken = sum(max(order.memory for order in other.orders) for other in ready if other.orders)
        fits = not taken or waiting[0].memory <= budget - taken
        order = waiting[0] if fits else waiting[-1]
        if not fits and order.memory > budget - taken:
            return False
        if seat.orders and max(order.memory, seat.orders[0].memory) > _QUEUED_MEMORY:
            return False
        # Pickling a tiny case takes a tenth as long as running it.
        message = pickle.dumps(id(order.case) if id(order.case) in seat.inherited else order.case)
        if seat.orders and len(message) > _QUEUED_PICKLE:
            return False
        try:
            seat.process.pipe.send_bytes(message)
        except OSError:  # it died, which `_attend` sees to
            return False
        seat.orders.append(waiting.popleft() if fits else waiting.pop())
        return True

    def _attend(self, seat: _Seat) -> Iterator[tuple[Case, Any]]:
        process = seat.process
        # Asked first, because whatever a worker sent before it ended or ran out of time still counts.
        has_ended, is_overdue = process.has_ended(), process.is_overdue
        while process.has_message():
            try:
                message = process.pipe.recv()
            except (EOFError, OSError):
                process.has_ended(within=5)
                has_ended = True
                break
            is_overdue = False
            yield from self._received(seat, message)
            if seat.number not in self._seats:
                return
        if has_ended:
            yield from self._lost(seat, "crash")
        elif is_overdue:
            process.print_stack_and_stop()
            yield from self._lost(seat, "timeout")

    def _received(self, seat: _Seat, message: worker.Answer | HarnessError | None) -> Iterator[tuple[Case, Any]]:
        if isinstance(message, HarnessError):
            raise message
        seat.process.ready = True
        if message is not None:
            case = seat.orders.popleft().case
            if message.retiring:
                self._dismiss(seat)
            is_result = isinstance(message.value, Result)
            answer = replace(message.value, ran_after=seat.last) if is_result else message.value
            seat.last = case.id
            yield case, answer

    def _dismiss(self, seat: _Seat) -> str:
        del self._seats[seat.number]
        self._waiting.extendleft(reversed(seat.orders))
        return seat.process.kill()

    def _lost(self, seat: _Seat, kind: str) -> Iterator[tuple[Case, Result]]:
        order = seat.orders.popleft() if seat.orders else None
        stage, _ = seat.process.whereabouts.get()
        words = seat.process.last_words()
        ending = self._dismiss(seat)
        if not seat.process.ready:
            problem = ending if kind == "crash" else "hung"
            raise HarnessError(f"a worker {problem} while it opened the backend\n{words}".strip())
        if order is None:
            return
        side = "on the device side" if stage == "device" else "in the golden, a plugin or the comparison"
        what = f"no result after {self._settings.timeout:g} s" if kind == "timeout" else f"the worker {ending}"
        reason = f"{what}, {side}"
        status: Status = "failed" if stage == "device" else "error"
        yield (
            order.case,
            result_for(
                order.case, status, reason, findings=(Finding(kind, reason),), detail=words, ran_after=seat.last
            ),
        )


def prepare(cases: Sequence[Case], backend: Backend | None, notify: Callable[[str], None]) -> None:
    """The one-off work of the formats and the backend, which comes before a pool runs these cases."""
    for file_format in dict.fromkeys(filter(None, map(formats.format_of, {case.file for case in cases}))):
        file_format.prepare(notify)
    if backend and cases:
        backend.prepare(cases, notify)


def default_jobs(settings: Settings, backend: Backend | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if backend is None or not backend.has_cards:
        return cores
    # While one worker has the card, the others draw data, run goldens and compare.
    return max(min(cores, 4 * len(settings.devices)), len(settings.devices))
