"""Signs in the errors that a file raises."""

import re

from leafgrade.authoring import raises

from .reading import failed, part, ran

SHAPE_ERROR = re.compile("mismatch|not aligned|broadcast|reshape")


def shape_error(evidence, example):
    crash = evidence[example].crash
    return bool(crash and SHAPE_ERROR.search(crash.message))


placeholder_left = raises("^NotImplementedError")
endless_recursion = raises("^RecursionError")
history_misread = raises("'str' object has no attribute")
array_as_condition = raises("truth value of an array")
floats_into_ints = raises(r"Cannot cast ufunc.* from dtype\('float\d+'\) to dtype\('u?int")
wrong_arguments = raises(r"positional argument|unexpected keyword|object is not callable")
_mixed_up = raises(
    r"'Tensor' object (has no attribute '(T|transpose|dot|sum|copy|ndim|size)'|is not subscript)"
    r"|unsupported operand.*'Tensor'|'numpy.ndarray' object has no attribute '(arr|grad|history)'"
    r"|ndarray (to|by) a Tensor|Tensor by a ndarray"
)
_unknown_name = raises(
    r"^NameError|^UnboundLocalError|^AttributeError: (module|'Tensor'|'numpy.ndarray')"
)
_leaf_has_no_operands = raises(
    "'NoneType' object has no attribute '(backward|history|requires|arr)"
)


def tensor_for_array(evidence):
    return None if method_missing(evidence) else _mixed_up(evidence)


def unknown_name(evidence):
    example = _unknown_name(evidence)
    return (
        example if example not in (tensor_for_array(evidence), method_missing(evidence)) else None
    )


def method_missing(evidence):
    """The probe itself finds nothing to call, so the error has no line in the file."""
    example = raises("takes no arguments|'Tensor' object has no|unsupported operand")(evidence)
    return example if example and evidence[example].crash.line is None else None


def walks_past_leaf(evidence):
    example = _leaf_has_no_operands(evidence)
    return example if example in ("a+b", "a@b", "a+a", "a@a") else None


def rule_returns_nothing(evidence):
    for op in "+@":
        calls = [f"rule {op}", f"rule {op} upstream"]
        if any(ran(evidence, call) and part(evidence, call, "pair") is None for call in calls):
            for example in (f"a{op}b", "(a+b)@c", "(a@b)+c", "(a@b)@c"):
                crash = evidence[example].crash
                if crash and re.search(
                    "NoneType.*(subscriptable|iterable)|non-iterable", crash.message
                ):
                    return example
            stored = part(evidence, calls[0], "stored")
            if stored == [[[0, 0], [0, 0]]] * 2 and not placeholder_left(evidence):
                return failed(evidence, f"a{op}b")
    return None


def none_not_handled(evidence):
    """The output fails, where None arrives, and the rule copes only once it is given an array."""
    for op in "+@":
        bare, example = evidence[f"rule {op}"], evidence[f"a{op}b"]
        helpless = bare.crash or part(evidence, f"rule {op}", "pair") == [None, None]
        if not (helpless and example.failed and ran(evidence, f"rule {op} upstream")):
            continue
        if example.crash:
            if re.search("NoneType|enough dimensions|dtype\\('O'\\)", example.crash.message):
                return f"a{op}b"
        elif part(evidence, f"a{op}b", "a.grad") is None:
            return f"a{op}b"
    return None
