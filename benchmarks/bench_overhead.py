"""What a case costs apart from its data: many tiny cases, and the commands that run none."""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from bench_suite import scale_case
from measure import HARNESS, MB, Measurement, best_seconds, measure

SUITE = Path(__file__).parents[1] / "cases" / "scale.yaml"


def tiny_cases(count: int, folder: Path) -> Measurement:
    (folder / "atk_tiny.json").write_text(json.dumps([scale_case(number, 16 + number % 48) for number in range(count)]))
    return measure(HARNESS, "run", "atk_tiny.json", "--backend", "emu", "--quiet", folder=folder, watch_memory=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print("Tiny cases, less the time and memory of a run of two (target: 800 a second, flat per case)")
        start_up = min((tiny_cases(2, folder) for _ in range(3)), key=lambda run: run.seconds)
        print(f"  start-up: {start_up.seconds:.1f} s, parent {start_up.parent_bytes / MB:.0f} MB")
        for count in (10_000, 100_000):
            run = tiny_cases(count, folder)
            rate = count / (run.seconds - start_up.seconds)
            each = (run.parent_bytes - start_up.parent_bytes) / count
            print(f"  {count:,}: {rate:,.0f} a second, parent {run.parent_bytes / MB:.0f} MB, {each:,.0f} bytes a case")

        print("Commands that run no case (target: under 0.4 s)")
        python = best_seconds(sys.executable, "-c", "pass", folder=folder, repeats=5)
        for label, words in (("--help", ["--help"]), ("check cases/scale.yaml", ["check", SUITE])):
            seconds = best_seconds(HARNESS, *words, folder=folder, repeats=5)
            print(f"  harness {label}: {seconds:.2f} s, {seconds / python:.1f}x an empty Python")


if __name__ == "__main__":
    main()
