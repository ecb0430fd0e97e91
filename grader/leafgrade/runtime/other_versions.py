"""Lends names and meanings from other versions of numpy and Python, through public names only."""

from __future__ import annotations

import builtins
import collections.abc
import contextlib
import enum
import functools
import importlib
import math
import random
import sys
import time
import types
import warnings
from typing import Any, Callable

import numpy as np

from leafgrade.runtime.old_operators import with_one_element_arrays

# Each row holds the names that one thing has had. Those that are absent get the one that is not.
NUMPY_SYNONYMS = """
    nan NaN NAN | inf Inf Infinity infty PINF | float64 float_ | complex128 complex_ cfloat
    | longdouble longfloat | complex64 singlecomplex | bytes_ string_ bytes0 | str_ unicode_ str0
    | intp int0 | uintp uint0 | bool_ bool8 | object_ object0 | prod product | cumprod cumproduct
    | all alltrue | any sometrue | round round_ | asmatrix mat | vstack row_stack | trapezoid trapz
    | concatenate concat | transpose permute_dims | power pow | arccos acos | arcsin asin
    | arctan atan | arctan2 atan2 | arccosh acosh | arcsinh asinh | arctanh atanh
"""
NUMPY_GONE: dict[str, Any] = {
    **{kind.__name__: kind for kind in (bool, complex, float, int, object, str)},
    "long": int,
    "unicode": str,
    "math": math,
    "warnings": warnings,
    "NINF": -math.inf,
    "NZERO": -0.0,
    "PZERO": 0.0,
    "alen": lambda a: len(np.atleast_1d(a)),
    "asfarray": lambda a, dtype=float: np.asarray(a, np.result_type(dtype, np.float16)),
    "asscalar": lambda a: a.item(),
    "in1d": lambda a, b, **options: np.isin(a, b, **options).ravel(),
    "msort": lambda a: np.sort(a, axis=0),
}
# Editors import public functions from these, which numpy 2 has hidden.
NUMPY_LIB_MODULES = """
    arraypad arraysetops function_base histograms index_tricks nanfunctions polynomial shape_base
    twodim_base type_check ufunclike utils
"""
NUMPY_CORE_MODULES = "core core.fromnumeric core.numeric core.numerictypes core.umath"
# `from numpy import *` hides these builtins in numpy 2, and not in numpy 1.
HIDDEN_BUILTINS = {"abs", "bool", "max", "min", "pow", "round"}
IS_NUMPY_1 = np.__version__.startswith("1.")
RETURNED_LISTS = "atleast_1d atleast_2d atleast_3d broadcast_arrays gradient meshgrid"
TOOK_GENERATORS = "stack vstack hstack dstack column_stack"
RENAMED_KEYWORDS = {
    "percentile nanpercentile quantile nanquantile": ("interpolation", "method"),
    "reshape": ("newshape", "shape"),
}


def lend_other_versions() -> None:
    _lend_numpy_meanings()
    _lend_numpy_names()
    _lend_standard_library()


def _lend_numpy_names() -> None:
    names = vars(np)
    for row in map(str.split, NUMPY_SYNONYMS.split("|")):
        _add_absent(np, dict.fromkeys(row, next(names[name] for name in row if name in names)))
    _add_absent(np, NUMPY_GONE)
    _add_absent(np, vars(getattr(np, "exceptions", np)))
    for name in NUMPY_LIB_MODULES.split():
        names["lib"].__dict__.setdefault(name, sys.modules.setdefault(f"numpy.lib.{name}", np))
    lent = {*NUMPY_SYNONYMS.replace("|", "").split(), *NUMPY_GONE}
    for name in NUMPY_CORE_MODULES.split():
        with contextlib.suppress(ImportError):
            _add_absent(importlib.import_module(f"numpy.{name}"), {n: getattr(np, n) for n in lent})
    for name, module in list(sys.modules.items()):
        if name.startswith("numpy.lib._"):  # numpy 1 also showed what these export in numpy.lib
            _add_absent(np.lib, {n: getattr(module, n) for n in vars(module).get("__all__", ())})
    starred = {*names["__all__"], *lent.difference(vars(builtins))}
    names["__all__"] = sorted(
        starred | HIDDEN_BUILTINS if IS_NUMPY_1 else starred - HIDDEN_BUILTINS
    )


def _lend_numpy_meanings() -> None:
    _wrap(np, "array", _copying_if_needed)
    _wrap(np, "array asarray asanyarray", _allowing_ragged)
    _wrap(np, TOOK_GENERATORS, lambda real, arrays, *a, **k: real(list(arrays), *a, **k))
    _wrap(np, "sum", _summing_generators)
    _wrap(np, "unique", _with_flat_inverse)
    _wrap(np, "bincount", lambda real, x, *a, **k: real(np.asarray(x).astype(int), *a, **k))
    _wrap(np, RETURNED_LISTS, _returning_a_list)
    for names, (old, new) in RENAMED_KEYWORDS.items():
        _wrap(np, names, functools.partial(_with_either_keyword, old, new))
    _wrap(np, "any", functools.partial(_reducing_objects, np.logical_or, IS_NUMPY_1))
    _wrap(np, "all", functools.partial(_reducing_objects, np.logical_and, IS_NUMPY_1))
    if not IS_NUMPY_1:
        np.set_printoptions(legacy="1.25")  # 1.5, where numpy 2 writes np.float64(1.5)


def _lend_standard_library() -> None:
    _add_absent(collections, vars(collections.abc))
    _add_absent(importlib.import_module("fractions"), {"gcd": math.gcd})
    _add_absent(time, {"clock": time.process_time})
    _add_absent(importlib.import_module("typing"), {"override": lambda method: method})
    enum.Enum.__format__ = _format_as_mixed_in_type  # type: ignore[method-assign, assignment]
    _wrap(random, "sample", lambda real, items, *a, **k: real(list(items), *a, **k))
    _wrap(random, "randint randrange", _taking_whole_floats)
    _wrap(math, "factorial", _taking_whole_floats)
    functions = [name for name, value in vars(math).items() if callable(value) and name[0] != "_"]
    _wrap(math, " ".join(functions), with_one_element_arrays)


def _add_absent(module: types.ModuleType, names: dict[str, Any]) -> None:
    for name, value in list(names.items()):
        if not name.startswith("_") and not hasattr(module, name):
            setattr(module, name, value)


def _wrap(module: types.ModuleType, names: str, wrapper: Callable[..., Any]) -> None:
    """Calls of each function go to `wrapper`, with the real function as its first argument."""
    for name in names.split():
        setattr(module, name, functools.partial(wrapper, getattr(module, name)))


def _copying_if_needed(real: Any, *arguments: Any, **options: Any) -> Any:
    """Before numpy 2 that was `copy=False`, and since then it is `copy=None`."""
    if options.get("copy", True) in (False, None):
        options["copy"] = False if IS_NUMPY_1 else None
    return real(*arguments, **options)


def _allowing_ragged(real: Any, *arguments: Any, **options: Any) -> Any:
    """Before numpy 1.24, rows of different lengths gave an array of objects."""
    try:
        return real(*arguments, **options)
    except ValueError as error:
        if "inhomogeneous" not in str(error):
            raise
        if arguments[1:] or options.get("dtype") is not None:
            raise ValueError("setting an array element with a sequence.") from None
        return real(*arguments, **{**options, "dtype": object})


def _summing_generators(real: Any, a: Any, *arguments: Any, **options: Any) -> Any:
    return sum(a) if isinstance(a, types.GeneratorType) else real(a, *arguments, **options)


def _with_flat_inverse(real: Any, *arguments: Any, **options: Any) -> Any:
    found = real(*arguments, **options)
    return (found[0], *map(np.ravel, found[1:])) if isinstance(found, tuple) else found


def _returning_a_list(real: Any, *arguments: Any, **options: Any) -> Any:
    result = real(*arguments, **options)
    return list(result) if isinstance(result, tuple) else result


def _with_either_keyword(old: str, new: str, real: Any, *arguments: Any, **options: Any) -> Any:
    try:
        return real(*arguments, **options)
    except TypeError:
        other = {old: new, new: old}
        return real(*arguments, **{other.get(key, key): value for key, value in options.items()})


def _reducing_objects(
    operation: np.ufunc, to_bool: bool, real: Any, a: Any, axis: Any = None, **options: Any
) -> Any:
    """`np.any(None)` is None in numpy 1, and False in numpy 2. Each is lent the other's."""
    values = np.asarray(a)
    if values.dtype != object:
        return real(a, axis, **options)
    return operation.reduce(values, axis, bool if to_bool else object, **options)


def _format_as_mixed_in_type(member: enum.Enum, spec: str) -> str:
    """Before Python 3.11, an f-string showed a member of `class Op(str, Enum)` as its value."""
    return format(member.value if isinstance(member, (str, int, float)) else str(member), spec)


def _taking_whole_floats(real: Any, *numbers: Any, **options: Any) -> Any:
    whole = [int(n) if isinstance(n, float) and n.is_integer() else n for n in numbers]
    return real(*whole, **options)
