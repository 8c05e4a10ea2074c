"""Everything that steers a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_SEED = 0


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `harness run`, one field per flag or profile key."""

    backend: str = "auto"
    require_backend: str | None = None
    devices: tuple[int, ...] = (0,)
    plugins: tuple[Path, ...] = ()
    seed: int = DEFAULT_SEED
    out: Path = Path("harness-out")
    config: Path | None = None  # the profile that these settings came from

    # Which cases run
    keyword: str | None = None
    tags: tuple[str, ...] = ()
    exclude_tags: tuple[str, ...] = ()
    ops: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    first: int | None = None
    max_elements: int | None = None
    shard: tuple[int, int] | None = None
    last_failed: bool = False
    resume: bool = False

    # How each one runs
    golden_only: bool = False
    strided: bool = False
    repeat: int = 1
    memory_checks: bool = True
    perf: bool = False
    perf_warmup: int = 3
    perf_repeats: int = 10
    timeout: float = 300.0
    standards: dict[str, str] = field(default_factory=dict)  # maps a standard's name to another rule

    # Where they run
    jobs: int | None = None
    memory_mb: int | None = None
    ray: str | None = None
    golden_cache: Path | None = None
    golden_cache_mb: int = 2048
    save_failures_mb: int = 256

    # What turns the run red
    baseline: Path | None = None
    error_growth: float = 4.0
    fail_unverified: bool = False
    strict_xfail: bool = False
