"""`harness new`: from a path to the files of a suite."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch

from harness.authoring import from_header, goldens
from harness.authoring.draft import Draft, Item
from harness.authoring.edge_cases import EdgeCases
from harness.authoring.examiner import STUB_FILE, Examiner, compute
from harness.authoring.first_call import TYPICAL, find_call, first_draft
from harness.authoring.goldens import Choice
from harness.authoring.subject import Subject
from harness.backends.ascendc.shelf import Shelf
from harness.cases.yaml_format import read_cases
from harness.core.errors import HarnessError, unknown
from harness.core.opspec import short_name
from harness.core.settings import Settings
from harness.registry import plugins
from harness.registry.backend import choose_backend
from harness.registry.declarations import read_declarations
from harness.registry.names import Registry, shared_registry
from harness.reports.folder import writing
from harness.runner.pool import Pool

_MOST_OPERATORS = 20
_GOLDEN_SECONDS = 20.0


@dataclass(frozen=True)
class Request:
    source: Path
    folder: Path
    golden: str | None = None


def write_suites(request: Request, settings: Settings, say: Callable[[str], None]) -> None:
    torch.set_num_threads(1)  # this process forks, which torch's threads do not survive
    shared_registry()
    given = plugins.expand(settings.plugins)
    loaded = plugins.plugins_for(request.folder / "suite.yaml", given) if request.folder.is_dir() else tuple(given)
    declared = read_declarations(loaded)
    if (
        (name := request.golden)
        and "." not in name
        and not (declared.registry.find("golden", name) or declared.has_unknown_names)
    ):
        raise HarnessError(unknown("golden", name, declared.registry.names("golden")) + "; a plugin's needs -p")
    with ExitStack() as stack:
        subjects = _subjects(request.source, settings, declared.registry, stack, say)
        if request.golden and subjects[1:]:
            raise HarnessError(
                f"--golden is for one operator: pick it with --op ({', '.join(each.name for each in subjects)})"
            )
        _require_free([request.folder / f"{subject.stem}.yaml" for subject in subjects])
        files: dict[Path, str] = {}
        needed = list(given)
        for subject in subjects:
            with _pool_for(subject, settings) as pool, tempfile.TemporaryDirectory(prefix="harness-new-") as scratch:
                stub = Path(scratch, STUB_FILE)
                stub.write_text(goldens.plugin_text(subject, with_stub=True, declares=False), "utf-8")
                writer = _Writer(subject, request, declared.registry, pool, loaded, stub)
                files |= writer.files(say)
            needed += writer.plugins
    _require_free(list(files))
    with writing(request.folder):
        request.folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as stream:
                stream.write(text)
            say(f"wrote {path}")
    words = [
        "harness",
        "run",
        str(request.folder),
        *(word for path in dict.fromkeys(needed) for word in ("-p", str(path))),
    ]
    words += [
        word
        for folder in dict.fromkeys(each.folder for each in subjects)
        if folder
        for word in ("--source", str(folder))
    ]
    say(f"next: {shlex.join(words + ['--soc', settings.soc] * (settings.soc != Settings.soc))}")


def _pool_for(subject: Subject, settings: Settings) -> Pool:
    """With a backend where there is source to call."""
    settings = replace(settings, jobs=1, timeout=_GOLDEN_SECONDS, save_failures_mb=0)
    work = partial(compute, is_generated=subject.is_generated)
    if subject.folder is None or subject.tiling is None:
        return Pool(settings, None, work)
    settings = replace(settings, backend="ascendc", sources=(subject.folder,))
    return Pool(settings, choose_backend(settings), work)


def _require_free(paths: Sequence[Path]) -> None:
    if taken := [str(path) for path in paths if path.exists() or path.is_symlink()]:
        raise HarnessError(f"nothing was written, because these exist: {', '.join(taken)}")


def _subjects(
    path: Path, settings: Settings, registry: Registry, stack: ExitStack, say: Callable[[str], None]
) -> list[Subject]:
    def chosen(names: list[str]) -> list[int]:
        wanted = {short_name(op) for op in settings.ops}
        positions = [position for position, name in enumerate(names) if not wanted or short_name(name) in wanted]
        if not positions:
            raise HarnessError(f"{path}: {unknown('operator', settings.ops[0], names)}")
        if len(positions) > _MOST_OPERATORS:
            raise HarnessError(f"{path} holds {len(positions):,} operators: give one's folder, or pick some with --op")
        return positions

    if not path.exists():
        raise HarnessError(f"{path}: no such file or folder")
    has_source = path.is_dir() and any(b"OP_ADD" in file.read_bytes() for file in path.rglob("*.c*") if file.is_file())
    if path.suffix.lower() in (".h", ".hpp") or (path.is_dir() and not has_source):
        headers = sorted(path.rglob("aclnn*.h")) if path.is_dir() else [path]
        if not headers:
            raise HarnessError(f"{path} holds neither a definition with OP_ADD nor an aclnn header")
        found = [subject for header in headers for subject in from_header.subjects_in(header, registry)]
        return [found[position] for position in chosen([subject.name for subject in found])]

    from harness.authoring.from_source import subject_of

    settings = replace(settings, backend="ascendc", sources=(path if path.is_dir() else path.parent,))
    choose_backend(settings)
    shelf = Shelf(settings)
    sources = [
        each for each in shelf.catalog(path).operators if path.is_dir() or each.definition_file == path.resolve()
    ]
    if not sources:
        raise HarnessError(f"{path} is neither an aclnn header nor a definition with OP_ADD")
    stack.enter_context(
        shelf.workshop.cache.announcing(say, "building Ascend C; what has been built is kept for later runs")
    )
    return [subject_of(sources[position], shelf, registry) for position in chosen([each.name for each in sources])]


class _Writer:
    def __init__(
        self, subject: Subject, request: Request, registry: Registry, pool: Pool, loaded: Sequence[Path], stub: Path
    ) -> None:
        self._subject, self._request, self._registry, self._pool, self._loaded = (
            subject,
            request,
            registry,
            pool,
            loaded,
        )
        self._file = request.folder / f"{subject.stem}.yaml"
        self._stub = stub
        self.plugins: Sequence[Path] = ()

    def files(self, say: Callable[[str], None]) -> dict[Path, str]:
        choice, examiner, draft, notes = self._first_call()
        subject, self.plugins = draft.subject, choice.plugins
        lacking = tuple(column for column in range(len(subject.columns)) if column not in draft.columns)
        plans = {column: examiner.ask(draft, TYPICAL, column).plan for column in draft.columns}
        draft = draft.with_few_columns(plans)
        cases = EdgeCases(draft, examiner)
        items = list(cases.items())
        if twins := tuple(column for column in plans if column not in draft.columns):
            items.insert(1, Item("other_columns", "These bring no new dtype, and no other tiling.", {}, twins))
        if lacking:
            reason = examiner.ask(draft, TYPICAL, lacking[0]).objection or "it has no values in the range of this suite"
            if all(examiner.ask(draft, TYPICAL, column).case for column in lacking):
                items.append(
                    Item("beyond_the_golden", reason[:200], {"skip": "the golden cannot compute these dtypes"}, lacking)
                )
            notes.append(f"The golden cannot compute {', '.join(map(draft.label, lacking))}.")
        if cases.missed_keys:
            notes.append(
                f"No call was found for the tiling keys {', '.join(map(str, sorted(cases.missed_keys)[:20]))}."
            )
        notes = [choice.note, *subject.notes, *notes]
        guessed = "Shapes and parameters are guesses" + (" that its tiling function accepts" if subject.tiling else "")
        text = draft.text(items, [f"{subject.name}, from {subject.origin.name}. {guessed}: check them.", *notes])
        say(f"{subject.name}: {len(read_cases(text, self._file)):,} cases")
        for note in notes:
            say(f"  {note}")
        files = {self._file: text}
        declared = self._registry.spec(subject.name).signature
        declares = subject.folder is None and declared.names != subject.signature.names
        if choice.is_stub or declares:
            files[self._file.with_name(goldens.plugin_name(subject))] = goldens.plugin_text(
                subject, choice.is_stub, declares
            )
        return files

    def _first_call(self) -> tuple[Choice, Examiner, Draft, list[str]]:
        for choice in goldens.choices(self._subject, self._request.golden, self._registry):
            own = (self._stub,) if choice.is_stub else choice.plugins
            examiner = Examiner(self._pool, (*self._loaded, *own), has_golden=not choice.is_stub)
            subject = self._named_for(choice, examiner)
            draft, objection = find_call(subject, self._file, choice.fields, examiner)
            if not objection:
                return choice, examiner, draft, []
            if not choice.is_guess:
                break
        # With nothing known to be valid, there is nothing to hold the other cases against.
        unasked = replace(draft, subject=replace(draft.subject, tiling=None))
        note = (
            f"No call was found that is accepted, so correct the shapes and parameters first. Of this one: {objection}"
        )
        return choice, Examiner(self._pool, (), has_golden=False), unasked, [note]

    def _named_for(self, choice: Choice, examiner: Examiner) -> Subject:
        """With those of each parameter's names that the golden uses."""
        subject = self._subject
        if choice.is_stub or "golden_args" in choice.fields:
            return subject
        (case,) = first_draft(subject, self._file, choice.fields).cases(replace(TYPICAL, columns=(0,)))
        wanted = examiner.computed(case).parameters or [
            each.name for each in self._registry.spec(subject.name).signature.inputs
        ]
        known = self._registry.spec(subject.name).signature
        signature = subject.signature.also_named_as(known).spelt_as({*wanted, *known.outputs})
        return subject.renamed(signature)
