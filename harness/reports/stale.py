"""Taking the last run's results out of OUT, so that a run that is killed or refused leaves nothing green there."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.cases.loader import OUT_MARKER
from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.reports import folder, html, junit, markdown, report
from harness.reports.report import BAD_USAGE, INTERRUPTED

PREVIOUS = f"previous-{report.NAME}"
_PAGES = (junit, markdown, html)
_UNFINISHED = "the run has not finished. If it was killed, go on with --resume"
_REASON_LENGTH = 2000

# Given the folder, and why the command was refused if it was.
Withdrawal = Callable[[Path, str | None], None]


def set_aside(file: Path) -> None:
    if file.is_file() and not report.is_placeholder(file):
        file.replace(file.with_name(f"previous-{file.name}"))


def withdraw_reports(out: Path, refusal: str | None = None) -> None:
    """Put placeholders in place of the reports. The caller holds the folder."""
    file = out / report.NAME
    with folder.writing(out):
        # Removing needs no space, so it comes before any writing.
        set_aside(file)
        for page in _PAGES:
            (out / page.NAME).unlink(missing_ok=True)
    reason = _UNFINISHED if refusal is None else f"the run was refused: {refusal}"[:_REASON_LENGTH]
    report.write_placeholder(file, reason, INTERRUPTED if refusal is None else BAD_USAGE)
    for page in _PAGES:
        with folder.writing(out / page.NAME):
            (out / page.NAME).write_text(page.placeholder(reason), encoding="utf-8")


@contextmanager
def withdrawn(out: Path, withdraw: Withdrawal = withdraw_reports, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Withdraw what is in `out` now, and again with the reason if the block is refused.

    A folder is left alone if it is not ours, if another run holds it, or if its report is among the `inputs`.
    """
    is_input = any(_lies_in(out, path) for path in inputs)

    def attempt(refusal: str | None) -> None:
        with folder.writing(out), suppress(folder.InUse):
            if not is_input and (out / OUT_MARKER).is_file():
                with folder.claim(out):
                    withdraw(out, refusal)

    attempt(None)
    try:
        yield
    except HarnessError as error:
        with suppress(HarnessError):  # the first error is the one to tell
            attempt(str(error))
        raise


@contextmanager
def replaced_by_run(settings: Settings) -> Iterator[None]:
    """`withdrawn` for a command that takes a baseline."""
    if settings.baseline and _lies_in(settings.out, settings.baseline):
        raise HarnessError(
            f"this run would overwrite its own baseline, {settings.baseline}, and a retry would then pass; "
            f"copy that report out of {settings.out}, or choose another --out"
        )
    with withdrawn(settings.out):
        yield


def _lies_in(out: Path, given: Path) -> bool:
    """Whether a report, given as its file or its folder, is one that a run in `out` replaces."""
    for name in (report.NAME, PREVIOUS):
        with suppress(OSError):
            file = report.file_of(given)
            if os.path.realpath(file) == os.path.realpath(out / name) or file.samefile(out / name):
                return True
    return False
