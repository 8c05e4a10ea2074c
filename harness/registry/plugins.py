"""Finding a suite's plugins, and importing them into a registry of its own."""

from __future__ import annotations

import hashlib
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from harness.core import extensions
from harness.core.errors import CaseError, HarnessError, describe
from harness.registry import dependencies
from harness.registry.names import Registry, registering_into, shared_registry

SIBLING_PREFIXES = ("executor_", "execute_", "function_")


def expand(paths: Iterable[Path]) -> tuple[Path, ...]:
    """The files behind `--plugin` arguments; a folder stands for all its Python files."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise HarnessError(f"plugin {path}: no such file or folder")
        files += sorted(path.rglob("*.py")) if path.is_dir() else [path]
    return tuple(files)


def plugins_for(case_file: Path, given: tuple[Path, ...]) -> tuple[Path, ...]:
    """The plugins beside a case file, then those given, each once."""
    beside = sorted(
        path
        for path in case_file.parent.iterdir()
        if path.suffix.lower() == ".py" and path.name.lower().startswith(SIBLING_PREFIXES)
    )
    return tuple({path.resolve(): path for path in (*beside, *given)}.values())


@contextmanager
def plugin_scope() -> Iterator[None]:
    """Make the modules that plugins are written against importable, for this block only."""
    with ExitStack() as stack:
        for scope in extensions.load_all("plugin_scopes"):
            stack.enter_context(scope())
        yield


@cache
def _load(plugins: tuple[Path, ...]) -> Registry | CaseError:
    registry = shared_registry()
    # Plugins given on the command line come after those beside the case file, and win over them.
    layers: dict[Path, Registry] = {}
    for plugin in plugins:
        folder = plugin.resolve().parent
        if folder not in layers:
            registry = layers[folder] = Registry(registry)
        try:
            with plugin_scope(), registering_into(layers[folder], plugin):
                module = import_file(plugin)
                for read in extensions.load_all("plugin_readers"):
                    read(module)
        except (Exception, SystemExit) as error:
            failure = CaseError(f"plugin {plugin} failed to import: {describe(error)}")
            failure.__cause__ = error
            return failure
    return registry


def load_registry(plugins: tuple[Path, ...]) -> Registry:
    """The names that a suite with these plugins sees. Each process imports a suite's plugins once."""
    loaded = _load(plugins)
    if isinstance(loaded, CaseError):
        raise loaded.with_traceback(None)
    return loaded


def import_file(path: Path) -> object:
    """Run a Python file as a module of its own, with its folder importable meanwhile."""
    folder = path.resolve().parent
    name = f"{dependencies.PLUGIN_MODULE_PREFIX}{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}"
    spec = importlib.util.spec_from_loader(name, loader=None, origin=str(path))
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path.resolve())
    dependencies.note(module.__file__)
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    # No bytecode: it would litter the suite, and a cached copy can outlive a quick edit.
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), module.__dict__)
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        _forget_neighbours(folder, set(sys.modules) - known)
        sys.path.remove(str(folder))
    return module


def _forget_neighbours(folder: Path, imported: set[str]) -> None:
    """Two suites may each keep a `utils.py` beside their plugin, and each must get its own."""
    for name in imported:
        package = name.partition(".")[0]
        origin = vars(sys.modules[name]).get("__file__") if hasattr(sys.modules[name], "__dict__") else None
        places = (folder / package, folder / f"{package}.py")
        if package in imported and (
            places[0].is_dir() if origin is None else any(map(Path(origin).is_relative_to, places))
        ):
            del sys.modules[name]
