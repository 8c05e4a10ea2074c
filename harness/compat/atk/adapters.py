"""ATK's `@register`, which files a class with the core as a golden or as a device executor."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from harness.compat.atk.base_api import AclnnBaseApi, BaseApi
from harness.compat.atk.device import AtkDevice
from harness.compat.atk.golden import AtkGolden
from harness.core.errors import CaseError
from harness.registry import names

Api = TypeVar("Api", bound=type)


def register(name: str) -> Callable[[Api], Api]:
    if not isinstance(name, str):
        raise CaseError('@register needs a name, as in @register("my_golden")')

    def decorate(api_class: Api) -> Api:
        if not (isinstance(api_class, type) and issubclass(api_class, BaseApi)):
            raise CaseError(f"'{name}' must be a class derived from BaseApi or AclnnBaseApi")
        if issubclass(api_class, AclnnBaseApi):
            names.register("device", name, AtkDevice(api_class))
        else:
            names.register("golden", name, AtkGolden(api_class))
        return api_class

    return decorate
