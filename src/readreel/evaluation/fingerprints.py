"""A digest of a plug-in's code and arguments that is the same in every process, as a pickle's is not."""

import dis
import hashlib
import importlib.util
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import date, timedelta
from enum import Enum
from functools import cached_property, partial
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_INSTALLED = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
_BOOKKEEPING = {"__firstlineno__", "__slotnames__", "__doc__", "__dict__", "__weakref__"}


def fingerprint(plug_in: object) -> str:
    """Of the code as loaded, and not of its file, which may have been edited since."""
    walk, digest = _Walk(type(plug_in).__module__), hashlib.sha256()
    waiting: list[object] = [plug_in]
    seen: dict[int, tuple[int, object]] = {}  # holds each object, so that its id is not used again
    while waiting:
        value = waiting.pop()
        if isinstance(value, bytes):
            digest.update(b"%d:" % len(value) + value)
        elif value is None or isinstance(value, str | Number | PurePath | Enum | range | date | timedelta):
            digest.update(ascii(value).encode() + b",")
        elif id(value) in seen:
            digest.update(b"@%d," % seen[id(value)][0])
        else:
            if not isinstance(value, tuple | frozenset):  # whether equal constants are one object is an accident
                seen[id(value)] = len(seen), value
            parts = [type(value).__name__, *walk.parts(value)]
            waiting += [*parts, len(parts)]
    return digest.hexdigest()[:32]


class _Walk:
    """Goes into the user's own code. A library's, and readreel's, counts by name, so that a run survives an upgrade."""

    def __init__(self, module: str) -> None:
        self._package = module.partition(".")[0]

    def _is_own(self, module: str | None, file: str | None = None) -> bool:
        package = (module or "").partition(".")[0]
        file = file or getattr(sys.modules.get(module or ""), "__file__", None)
        if package == "readreel" or (package in sys.stdlib_module_names and not file):
            return False
        return package == self._package or not (file or "").startswith(_INSTALLED)

    def parts(self, value: Any) -> Iterator[object]:
        match value:
            case type():
                yield value.__qualname__
                if self._is_own(value.__module__):
                    yield value.__bases__, {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
            case ModuleType():
                yield value.__name__
                if self._is_own(value.__name__):
                    yield {name: part for name, part in vars(value).items() if not name.startswith("__")}
            case FunctionType():
                yield from self._function(value)
            case CodeType():
                yield from (value.co_code, value.co_consts, value.co_names)
            case MethodType():
                yield from (value.__func__, value.__self__)
            case partial():
                yield from (value.func, value.args, value.keywords)
            case property():
                yield value.fget
            case cached_property():
                yield value.func
            case re.Pattern():
                yield from (value.pattern, value.flags)
            case Mapping():
                yield from value.items()
            case list() | tuple():
                yield from value
            case set() | frozenset():
                yield from sorted(map(fingerprint, value))
            case np.ndarray():
                yield from (value.shape, value.tolist() if value.dtype.hasobject else value.tobytes())
            case _:
                yield from self._object(value)

    def _function(self, function: FunctionType) -> Iterator[object]:
        yield function.__qualname__, getattr(function, "__wrapped__", None)
        if not self._is_own(function.__globals__.get("__name__"), function.__globals__.get("__file__")):
            return
        yield function.__code__, function.__defaults__, function.__kwdefaults__
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # it is empty
                yield cell.cell_contents
        for step in _instructions(function.__code__):
            if step.opname == "LOAD_GLOBAL":
                yield function.__globals__.get(step.argval)
            elif step.opname == "IMPORT_NAME":  # perhaps not loaded yet, so its file stands for it
                yield (
                    self._source(step.argval),
                    self._source(f"{function.__globals__.get('__package__')}.{step.argval}"),
                )

    def _source(self, module: str) -> bytes | None:
        with suppress(ImportError, ValueError, OSError):
            package = importlib.util.find_spec(module.partition(".")[0])
            if package and self._is_own(module, package.origin):  # finding a library's module would import the library
                spec = importlib.util.find_spec(module)
                return Path(spec.origin).read_bytes() if spec and spec.origin else None
        return None

    def _object(self, value: object) -> Iterator[object]:
        kind = type(value)
        yield kind
        attributes = getattr(value, "__dict__", {})
        if isinstance(value, staticmethod | classmethod) or "__wrapped__" in attributes:
            yield getattr(value, "__wrapped__", None)
        elif "fingerprint" in attributes or hasattr(kind, "fingerprint"):
            yield getattr(value, "fingerprint", None)
        elif (
            self._is_own(kind.__module__)
            or kind.__module__.startswith("readreel.")
            or is_dataclass(value)
            or isinstance(value, SimpleNamespace)
        ):
            slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ()) if name[:2] != "__"]
            for name in sorted({*attributes, *slots}):
                if not isinstance(getattr(kind, name, None), cached_property):
                    yield name, getattr(value, name, None)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
