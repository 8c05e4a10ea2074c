"""How far a run has got: one line that is redrawn on a terminal, and in a pipe a line on stderr now and then."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from harness.reports.terminal.screen import Screen, even_if_hung_up
from harness.reports.text import elapsed, printable

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_LINES = 10.0
_SECONDS_BETWEEN_DRAWS = 0.1
_BAR = 20

# A child that was forked in the middle of a line would inherit the locks of the streams.
_drawing = threading.Lock()
os.register_at_fork(before=_drawing.acquire, after_in_parent=_drawing.release, after_in_child=_drawing.release)


class Progress:
    def __init__(self, screen: Screen, in_a_pipe_too: bool) -> None:
        self._screen = screen
        self._is_live = screen.console.is_terminal and not screen.console.is_dumb_terminal
        self._is_wanted = self._is_live or in_a_pipe_too
        self._live: Live | None = None
        self._ticker: threading.Thread | None = None
        self._ticking_ends = threading.Event()
        self._started = self._shown = time.monotonic()

    @property
    def is_due(self) -> bool:
        pause = _SECONDS_BETWEEN_DRAWS if self._is_live else SECONDS_BETWEEN_LINES
        return self._is_wanted and time.monotonic() - self._shown >= pause

    @even_if_hung_up()
    def show(self, text: str, share: float | None = None) -> None:
        self._shown = time.monotonic()
        text = printable(f"{text} ({elapsed(self._shown - self._started)})")
        if self._is_live:
            self._draw(text, share)
        else:
            print(text, file=sys.stderr, flush=True)

    def hint(self, text: str) -> None:
        """What is too short-lived for a line in a log."""
        if self._is_live:
            self._draw(text, None)

    def start_ticking(self, text: Callable[[], str]) -> None:
        """For work that does not report back, a thread keeps the line going."""

        def tick() -> None:
            while not self._ticking_ends.wait(_SECONDS_BETWEEN_DRAWS):
                if self.is_due:
                    with _drawing:
                        self.show(text())

        self._ticker = threading.Thread(target=tick, daemon=True)
        self._ticker.start()

    def stop_ticking(self) -> None:
        self._ticking_ends.set()
        if self._ticker:
            self._ticker.join()

    @even_if_hung_up()
    def clear(self) -> None:
        self.stop_ticking()
        live, self._live = self._live, None
        if live:
            live.stop()

    @even_if_hung_up()
    def _draw(self, text: str, share: float | None) -> None:
        line = Text(no_wrap=True, overflow="ellipsis")
        if share is not None:
            filled = int(_BAR * share)
            line.append("#" * filled, "cyan").append("." * (_BAR - filled) + " ", "dim")
        line.append(text)
        line.truncate(self._screen.width - 1)
        if self._live is None:
            from rich.live import Live

            # No refresh thread, and the streams stay as they are: this process forks.
            console = self._screen.console
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
        self._live.update(line, refresh=True)
