"""What torch.save wrote, read without running pickled code."""

from __future__ import annotations

import pickle
from pathlib import Path
from typing import Any

import torch

from harness.core.errors import HarnessError
from harness.tensors.raw import on_host


def read_torch(path: Path) -> Any:
    """Whatever plain tensors, numbers, lists and dicts torch.save stored."""
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except OSError as error:
        raise HarnessError(f"cannot read {path}: {error.strerror or error}") from None
    except (pickle.UnpicklingError, RuntimeError, EOFError, ValueError, LookupError):
        raise HarnessError(f"cannot read {path}: it is not plain tensors and numbers from torch.save") from None


def named_tensors(content: Any) -> dict[str, torch.Tensor]:
    if isinstance(content, torch.Tensor):
        content = [content]
    if isinstance(content, list | tuple):
        content = dict(enumerate(content))
    items = content.items() if isinstance(content, dict) else ()
    return {str(name): on_host(item) for name, item in items if isinstance(item, torch.Tensor)}
