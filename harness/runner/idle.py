"""The settings that were given and that have no effect, so that a command can say so."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from harness.core.settings import OPTIONS, Settings, as_words
from harness.registry.backend import Backend

DEVICE_SIDE = tuple(name for name, option in OPTIONS.items() if option.group == "device side")
_OF_SOURCE = ("sources", "auto_sync")
# Each of these only tunes the other.
_NEEDS = {
    "perf_warmup": "perf",
    "perf_repeats": "perf",
    "error_growth": "baseline",
    "golden_cache_mb": "golden_cache",
}


def idle_warnings(settings: Settings, backend: Backend | None, more: Mapping[str, str] | None = None) -> list[str]:
    """A line for each. `more` names those that the command itself ignores, with the reason."""
    reasons = {
        name: f"it needs --{other.replace('_', '-')}" for name, other in _NEEDS.items() if not getattr(settings, other)
    }
    if settings.ray or settings.golden_only:
        reasons["diagnose_seconds"] = "a diagnosis needs a device side on this machine"
    if not settings.memory_checks:
        reasons["fail_overruns"] = "--no-memory-checks leaves out the guard bands"
    if settings.golden_only:
        idle = (*(name for name in DEVICE_SIDE if name != "golden_only"), "save_failures_mb", "strict_xfail")
        reasons |= because("--golden-only runs no device side", idle)
    elif backend:
        if settings.ray or not backend.has_cards:
            reasons["devices"] = "Ray deals out the cards" if settings.ray else f"{backend.name} has no cards"
        if not backend.builds_source:
            reasons |= because(f"{backend.name} builds no Ascend C source", _OF_SOURCE)
        reasons |= backend.idle_settings
    defaults = Settings()
    return [
        f"warning: {as_words(name, getattr(settings, name))[0]} has no effect: {why}"
        for name, why in {**reasons, **(more or {})}.items()
        if getattr(settings, name) != getattr(defaults, name)
    ]


def because(reason: str, names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, reason)
