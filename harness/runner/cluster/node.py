"""What a Ray task does on its node: the same pool as in a local run, with one worker."""

from __future__ import annotations

import atexit
import json
import os
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from harness import __version__
from harness.core import codec
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.results import Result
from harness.core.settings import Settings
from harness.registry import dependencies
from harness.registry.backend import backend_for
from harness.runner.cluster import bundle
from harness.runner.pool import Order, Pool, prepare

# Through these, Ray limits the cards that a task sees, unless it has been told not to.
_VISIBLE_CARDS = {"NPU": "ASCEND_RT_VISIBLE_DEVICES", "GPU": "CUDA_VISIBLE_DEVICES"}


@dataclass(frozen=True)
class Assignment:
    """What all the tasks of one run have in common."""

    run: str
    version: str
    settings: Settings
    start: Path  # the working folder on the machine that started the run
    card: str | None = None  # the Ray resource of which each task has one


@dataclass(frozen=True)
class Answer:
    result: Result
    saved: dict[str, bytes]  # the files of a saved failure, by their path below the output folder


class _Station:
    """Outlives its task, so that a Ray worker imports torch and opens its card once."""

    def __init__(self, assignment: Assignment, card: int) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="harness-ray-"))
        self.out = self.root / ".out"
        sources = tuple(bundle.below(self.root, folder) for folder in assignment.settings.sources)
        settings = replace(assignment.settings, jobs=1, devices=(card,), ray=None, out=self.out, sources=sources)
        self.backend = backend_for(settings)
        self.pool = Pool(settings, self.backend)
        atexit.register(self.close)

    def close(self) -> None:
        self.pool.close()
        shutil.rmtree(self.root, ignore_errors=True)


_stations: dict[tuple[object, ...], _Station] = {}


def run_batch(assignment: Assignment, files: bundle.Bundle, cases: list[Case]) -> list[Answer] | HarnessError:
    try:
        if assignment.version != __version__:
            raise HarnessError(f"it has harness {__version__}, and this machine {assignment.version}")
        station = _station(assignment)
        bundle.unpack(files, station.root)
        here = [bundle.moved(case, assignment.start, station.root) for case in cases]
        prepare(here, station.backend, print)
        results = {case.id: result for case, result in station.pool.run(map(Order, here))}
    except HarnessError as error:
        return HarnessError(f"on the Ray node {os.uname().nodename}: {error}")
    return [_answer(results[case.id], case, copy, station) for case, copy in zip(cases, here, strict=True)]


def _station(assignment: Assignment) -> _Station:
    card = _own_card(assignment.card) if assignment.card else 0
    key = (assignment.run, card, *map(os.environ.get, _VISIBLE_CARDS.values()))
    if key not in _stations:
        while _stations:
            _stations.popitem()[1].close()
        _stations[key] = _Station(assignment, card)
    return _stations[key]


def _own_card(resource: str) -> int:
    """The number under which this task sees the card that Ray gave it."""
    import ray

    given = str(ray.get_runtime_context().get_accelerator_ids()[resource][0])
    variable = _VISIBLE_CARDS[resource]
    visible = [card.strip() for card in os.environ.get(variable, "").split(",") if card.strip()]
    if given in visible:
        return visible.index(given)
    if visible or not given.isdecimal():
        raise HarnessError(f"Ray gave a task the card {given}, which is not among those in {variable}")
    return int(given)


def _answer(result: Result, case: Case, copy: Case, station: _Station) -> Answer:
    saved = {}
    if result.saved:
        folder = Path(result.saved)
        saved = {str(file.relative_to(station.out)): file.read_bytes() for file in folder.iterdir()}
        shutil.rmtree(folder)
    # A node's variables say nothing of the machine that may resume the run.
    files = tuple(name for name in result.depends_on if not name.startswith("$"))
    result = replace(result, depends_on=files, fingerprint=dependencies.digest_now(files) if files else "")
    # Wherever the result names a file, it should be the user's, not this node's copy.
    text = codec.dumps(result)
    for there, here in zip((case.file, *case.plugins), (copy.file, *copy.plugins), strict=True):
        text = text.replace(json.dumps(str(here))[1:-1], json.dumps(str(there))[1:-1])
    text = text.replace(json.dumps(str(station.root.resolve()))[1:-1], "")
    return Answer(codec.result_from(json.loads(text)), saved)
