"""Everything that steers a run. A field here is at once a flag, a profile key and an option of the Python API."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from harness.core import setting_values as read
from harness.core.waivers import Waiver, read_waivers

Group = Literal["loading", "selection", "device side", "running", "gate"]

SLOWDOWN = 2.0  # where `slowdown` is not given


@dataclass(frozen=True)
class Option:
    """How a setting is given."""

    read: read.Reader
    group: Group
    help: str  # empty for a setting that has no flag
    metavar: str = ""  # empty for a switch
    flags: tuple[str, ...] = ()  # where the flag is not the field's name
    decisive: bool = False  # whether the same case can get another result under another value
    beside_profile: bool = False  # in a profile, a path that starts at the profile's folder


def _setting(default: Any, *arguments: Any, **keywords: Any) -> Any:
    metadata = {"option": Option(*arguments, **keywords)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Settings:
    config: Path | None = None  # the profile that these settings came from
    plugins: tuple[Path, ...] = _setting(
        (), read.paths, "loading", "a plugin or a folder", "PATH", ("-p", "--plugin"), beside_profile=True
    )
    sources: tuple[Path, ...] = _setting(
        (),
        read.paths,
        "loading",
        "an Ascend C operator's folder, or a tree of them",
        "DIR",
        ("--source",),
        decisive=True,
        beside_profile=True,
    )
    soc: str = _setting("ascend910b", read.text, "loading", "the chip that ascendc models", "NAME", decisive=True)

    keyword: str | None = _setting(
        None, read.text, "selection", "ids that contain TEXT; an exact id picks one case", "TEXT", ("-k",)
    )
    tags: tuple[str, ...] = _setting((), read.words, "selection", "cases with one of these tags", "TAG", ("--tag",))
    exclude_tags: tuple[str, ...] = _setting(
        (), read.words, "selection", "and none of these", "TAG", ("--exclude-tag",)
    )
    ops: tuple[str, ...] = _setting((), read.words, "selection", "cases of one of these operators", "OP", ("--op",))
    dtypes: tuple[str, ...] = _setting((), read.words, "selection", "by the first input's dtype", "DTYPE", ("--dtype",))
    first: int | None = _setting(
        None, read.whole(1), "selection", "the first N of each file that pass the other filters", "N"
    )
    max_elements: int | None = _setting(
        None, read.whole(0), "selection", "skip cases whose inputs hold more elements in total", "N", decisive=True
    )
    shard: tuple[int, int] | None = _setting(
        None, read.shard, "selection", "part I of N, from 1, split by estimated cost", "I/N"
    )

    backend: str = _setting(
        "auto",
        read.text,
        "device side",
        "auto is ascendc with --source, else cann where installed, else emu",
        "auto|cann|emu|ascendc|torch:DEVICE",
    )
    devices: tuple[int, ...] = _setting((0,), read.cards, "device side", "the cards that workers share out", "0,1,...")
    golden_only: bool = _setting(False, read.switch, "device side", "run no device side", decisive=True)
    strided: bool = _setting(
        False, read.switch, "device side", "pass every input and output as a non-contiguous view", decisive=True
    )
    repeat: int = _setting(
        1, read.whole(1), "device side", "N device runs that must agree bit for bit", "N", decisive=True
    )
    memory_checks: bool = _setting(True, read.switch, "device side", "guards and prefills", decisive=True)
    auto_sync: bool = _setting(
        True, read.switch, "device side", "ascendc: kernels are built with automatic synchronisation", decisive=True
    )
    coverage: bool = _setting(
        False, read.switch, "device side", "ascendc: report the lines and tiling keys that were reached", decisive=True
    )
    fail_overruns: bool = _setting(
        False, read.switch, "device side", "a write into the allocator's padding fails, as on a 950", decisive=True
    )
    perf: bool = _setting(
        False, read.switch, "device side", "device time as the median of repeated launches", decisive=True
    )
    perf_warmup: int = _setting(3, read.whole(0), "device side", "untimed launches", "N")
    perf_repeats: int = _setting(10, read.whole(1), "device side", "timed launches", "N")

    out: Path = _setting(Path("harness-out"), read.path, "running", "where reports go", "DIR")
    seed: int = _setting(0, read.whole(None), "running", "for all input data", "N", decisive=True)
    jobs: int | None = _setting(
        None, read.whole(1), "running", "worker processes (default: one per core)", "N", ("-j", "--jobs")
    )
    timeout: float = _setting(300.0, read.above(0), "running", "limit per case", "SECONDS", decisive=True)
    memory_mb: int | None = _setting(
        None, read.whole(1), "running", "for all running cases together (default: what is free)", "MB"
    )
    resume: bool = _setting(False, read.switch, "running", "go on from OUT/results.jsonl")
    last_failed: bool = _setting(
        False, read.switch, "running", "only the cases that failed in OUT and have not passed since"
    )
    save_failures_mb: int = _setting(
        256, read.whole(0), "running", "cap on the tensors saved for failed cases; 0 is none", "MB"
    )
    diagnose_seconds: int = _setting(
        5, read.whole(0), "running", "for diagnosing the smallest case of each group of failures; 0 is none", "SECONDS"
    )
    golden_cache: Path | None = _setting(None, read.path, "running", "keep and reuse the goldens' outputs here", "DIR")
    golden_cache_mb: int = _setting(2048, read.whole(1), "running", "its size cap", "MB")
    ray: str | None = _setting(None, read.text, "running", "spread the cases over this Ray cluster", "ADDRESS")

    # Maps a standard's name to another rule.
    standards: dict[str, str] = _setting({}, read.names, "gate", "", decisive=True)
    baseline: Path | None = _setting(
        None, read.path, "gate", "fail only on what is worse than this report", "REPORT.json", beside_profile=True
    )
    error_growth: float = _setting(4.0, read.above(1), "gate", "a case's error may grow this many times", "FACTOR")
    slowdown: float | None = _setting(
        None,
        read.above(1),
        "gate",
        f"a timed case may get this many times slower (default {SLOWDOWN:g}); implies --perf",
        "FACTOR",
    )
    require_backend: str | None = _setting(None, read.text, "gate", "refuse to run on any other", "BACKEND")
    min_coverage: float | None = _setting(
        None, read.percent, "gate", "--coverage, and fail below this share of lines", "PERCENT", decisive=True
    )
    waivers: tuple[Waiver, ...] = _setting((), read_waivers, "gate", "", decisive=True)
    fail_unverified: bool = _setting(False, read.switch, "gate", "an unverified case fails the run")
    fail_small_errors: bool = _setting(
        False, read.switch, "gate", "under strict, an element that is wrong by less than 2^-22 fails", decisive=True
    )
    strict_xfail: bool = _setting(False, read.switch, "gate", "an xfail case that passes fails", decisive=True)

    @property
    def measures_coverage(self) -> bool:
        return self.coverage or self.min_coverage is not None


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Settings) if each.metadata}
DECISIVE = tuple(name for name, option in OPTIONS.items() if option.decisive)


def flags_of(name: str) -> tuple[str, ...]:
    return OPTIONS[name].flags or (f"--{name.replace('_', '-')}",)


def as_words(name: str, value: Any) -> list[str]:
    """A setting as a command line gives it."""
    option, flag = OPTIONS[name], flags_of(name)[0]
    if not option.help or value is None:
        return []
    if not option.metavar:
        return [flag if value else flag.replace("--", "--no-", 1)]
    items = value if option.read in read.REPEATABLE else [value]
    texts = [f"{item:g}" if isinstance(item, float) else str(item) for item in items]
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]
