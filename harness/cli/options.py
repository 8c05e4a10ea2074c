"""The options that several commands share. Each is named like its setting, and None means not given."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from harness.core.settings import Settings

_SWITCH: dict[str, Any] = {"action": "store_const", "const": True}


def add_case_options(parser: ArgumentParser) -> None:
    """What to load, and which cases to take."""
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="case files, or folders of them")
    parser.add_argument("--config", metavar="FILE", help="a profile of settings; flags win over it")
    parser.add_argument("-p", "--plugin", dest="plugins", action="append", metavar="PATH", help="a plugin or a folder")
    group = parser.add_argument_group("selection")
    group.add_argument("-k", dest="keyword", metavar="TEXT", help="ids that contain TEXT; an exact id picks one case")
    group.add_argument("--tag", dest="tags", action="append", metavar="TAG", help="cases with one of these tags")
    group.add_argument("--exclude-tag", dest="exclude_tags", action="append", metavar="TAG", help="and none of these")
    group.add_argument("--op", dest="ops", action="append", metavar="OP", help="cases of one of these operators")
    group.add_argument("--dtype", dest="dtypes", action="append", metavar="DTYPE", help="by the first input's dtype")
    group.add_argument("--first", metavar="N", help="the first N of each file that pass the other filters")
    group.add_argument("--max-elements", metavar="N", help="skip cases whose inputs hold more elements in total")
    group.add_argument("--shard", metavar="I/N", help="part I of N, from 1, split by estimated cost")


def add_run_options(parser: ArgumentParser) -> None:
    """The options of `run`, `debug` and `audit`."""
    add_case_options(parser)
    group = parser.add_argument_group("device side")
    group.add_argument("--backend", metavar="auto|cann|emu|torch:DEVICE", help="auto is cann where installed, else emu")
    group.add_argument("--devices", metavar="0,1,...", help="the cards that workers share out (default 0)")
    group.add_argument("--golden-only", **_SWITCH, help="run no device side")
    group.add_argument("--strided", **_SWITCH, help="pass every input as a non-contiguous view")
    group.add_argument("--repeat", metavar="N", help="N device runs that must agree bit for bit")
    group.add_argument("--memory-checks", action=BooleanOptionalAction, help="guards and prefills (default on)")
    group.add_argument("--perf", **_SWITCH, help="device time as the median of repeated launches")
    group.add_argument("--perf-warmup", metavar="N", help=f"untimed launches (default {Settings.perf_warmup})")
    group.add_argument("--perf-repeats", metavar="N", help=f"timed launches (default {Settings.perf_repeats})")

    group = parser.add_argument_group("running")
    group.add_argument("--out", metavar="DIR", help=f"where reports go (default {Settings.out})")
    group.add_argument("--seed", metavar="N", help=f"for all input data (default {Settings.seed})")
    group.add_argument("-j", "--jobs", metavar="N", help="worker processes (default: one per core)")
    group.add_argument("--timeout", metavar="SECONDS", help=f"limit per case (default {Settings.timeout:g})")
    group.add_argument("--memory-mb", metavar="MB", help="for all running cases together (default: what is free)")
    group.add_argument("--resume", **_SWITCH, help="go on from OUT/results.jsonl")
    group.add_argument("--last-failed", **_SWITCH, help="only the cases that failed in OUT/report.json")
    group.add_argument("--save-failures-mb", metavar="MB", help="cap on the tensors saved for failed cases; 0 is none")
    group.add_argument("--golden-cache", metavar="DIR", help="keep and reuse the goldens' outputs here")
    group.add_argument("--golden-cache-mb", metavar="MB", help=f"its size cap (default {Settings.golden_cache_mb})")
    group.add_argument("--ray", metavar="ADDRESS", help="spread the cases over this Ray cluster")

    group = parser.add_argument_group("gate")
    group.add_argument("--baseline", metavar="REPORT.json", help="fail only on what is worse than this report")
    add_error_growth(group)
    group.add_argument("--require-backend", metavar="BACKEND", help="refuse to run on any other")
    group.add_argument("--fail-unverified", action=BooleanOptionalAction, help="an unverified case fails the run")
    group.add_argument("--strict-xfail", action=BooleanOptionalAction, help="an xfail case that passes fails")


def add_error_growth(group: Any) -> None:
    text = f"a passing case's error may grow this many times (default {Settings.error_growth:g})"
    group.add_argument("--error-growth", metavar="FACTOR", help=text)


def given(arguments: Namespace) -> dict[str, Any]:
    """The settings among the parsed arguments, for `make_settings` or the Python API."""
    return {field.name: getattr(arguments, field.name) for field in fields(Settings) if field.name in arguments}
