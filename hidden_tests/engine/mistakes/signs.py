"""Signs of the mistakes that can be written in too many ways to match one wrong solution."""

import numpy as np

DIAMONDS = ("short side left", "short side right")


def only_fails(*hard, passing):
    """The file copes with the easy examples, so it must be what sets the hard ones apart."""

    def sign(evidence):
        if all(evidence[name].passed for name in passing):
            return next((name for name in hard if evidence[name].failed), None)
        return None

    return sign


def either(first, second):
    return lambda evidence: first(evidence) or second(evidence)


def not_a_number(*pairs):
    """In a pair of examples, the ordinary one is right and the extreme one gives NaN."""

    def sign(evidence):
        for ordinary, extreme in pairs:
            if evidence[ordinary].passed and "nan" in repr(evidence[extreme].got):
                return extreme
        return None

    return sign


def _rule_results(evidence):
    """Each failed example of a rule that ran to its end, with what it returned."""
    for name in evidence.failures:
        if "formula" in evidence[name].inputs and evidence[name].got:
            yield name, evidence[name].got


def recursion(evidence):
    crash = evidence["long chain"].crash
    return "long chain" if crash and crash.message.startswith("RecursionError") else None


def out_of_proportion(evidence):
    outcome = evidence["work on two chains"]
    return "work on two chains" if outcome.failed and not outcome.crash else None


def returns_nothing(evidence):
    for name, crash in evidence.crashes.items():
        # With no line of the student's to blame, it is the probe that could not unpack the pair.
        if crash.line is None and "non-iterable NoneType" in crash.message:
            return name
    return next((n for n, got in _rule_results(evidence) if got["gradient of a"] is None), None)


def changes_an_array(evidence):
    results = _rule_results(evidence)
    return next((name for name, got in results if not got["the rule changed no array"]), None)


def upstream_ignored(evidence):
    for name, got in _rule_results(evidence):
        if name in ("add", "sub", "neg", "shift", "scale", "mul", "div", "pow", "exp", "log"):
            slope = np.divide(evidence[name].expected["gradient of a"], _upstream(evidence, name))
            if evidence.same(got["gradient of a"], slope.tolist()):
                return name
    return None


def only_zeros(evidence):
    """In all the failed examples of one operation, an operand gets nothing but zeros."""
    for name, got in _rule_results(evidence):
        if " " not in name:  # the operation's ordinary example, after which the others are named
            family = [
                evidence[other].got for other in evidence.failures if other.split()[0] == name
            ]
            for part in ("gradient of a", "gradient of b"):
                if part in got and all(other and _is_zeros(other[part]) for other in family):
                    return name
    return None


def _is_zeros(value):
    return value is not None and np.size(value) > 0 and not np.any(value)


def not_spread(evidence):
    """The rule for a sum or a mean answers with one number for each total."""
    for name, got in _rule_results(evidence):
        if name.startswith(("sum", "mean")) and got["gradient of a"] is not None:
            numbers = np.asarray(got["gradient of a"], dtype=float)
            upstream = _upstream(evidence, name).ravel()
            shares = [upstream, upstream * upstream.size / evidence[name].inputs["a"].size]
            if any(evidence.same(numbers.ravel().tolist(), share.tolist()) for share in shares):
                return name
    return None


def _not_summed(evidence, name):
    outcome = evidence[name]
    size = outcome.inputs["gradient"].size
    if outcome.crash:
        return f"cannot reshape array of size {size} " in outcome.crash.message
    return np.size(outcome.got) == size


def broadcast_kept(evidence):
    both = all(_not_summed(evidence, name) for name in ("added axis", "stretched axis"))
    return "added axis" if both else None


def added_axes_only(evidence):
    if evidence["added axis"].passed and _not_summed(evidence, "stretched axis"):
        return "stretched axis"
    return None


def stretched_axes_only(evidence):
    added = evidence["added axis"]
    kept = _not_summed(evidence, "added axis") or evidence.same(added.got, [added.expected])
    return "added axis" if evidence["stretched axis"].passed and kept else None


def _upstream(evidence, name):
    return evidence[name].inputs["upstream"]


def _a_gets(evidence, name, short, long):
    """Whether `a` got its two shares so many times. The graphs in question all have these two."""
    upstream = _upstream(evidence, name)
    total = short * 2 * upstream[::-1] + long * 4 * upstream
    return bool(evidence[name].got) and evidence.same(evidence[name].got["a.grad"], total.tolist())


def share_lost(evidence):
    if _a_gets(evidence, "leaf twice", 1, 0) or _a_gets(evidence, "leaf twice", 0, 1):
        return "leaf twice"
    # One more flip lies between the two shares and `a`.
    upstream, got = _upstream(evidence, "even diamond"), evidence["even diamond"].got["a.grad"]
    alone = any(evidence.same(got, share.tolist()) for share in (2 * upstream, 4 * upstream[::-1]))
    return "even diamond" if alone else None


def too_early(evidence):
    if evidence["even diamond"].passed:
        return next((name for name in DIAMONDS if _a_gets(evidence, name, 1, 0)), None)
    return None


def total_sent_again(evidence):
    for name in DIAMONDS:
        if _a_gets(evidence, name, 2, 1) or _a_gets(evidence, name, 1, 2):
            return name
    return None


def added_in_place(evidence):
    """A leaf that is used once ends up with the total of the one that it shared an array with."""
    got, right = evidence["shared array"].got, evidence["shared array"].expected
    infected = any(evidence.same(got[leaf], right["a.grad"]) for leaf in ("b.grad", "c.grad"))
    return "shared array" if infected else None


def every_path(evidence):
    got, right = evidence["doublings"].got, evidence["doublings"].expected
    repeated = got["len(mixes_stepped)"] > right["len(mixes_stepped)"]
    return "doublings" if repeated and evidence.same(got["a.grad"], right["a.grad"]) else None


def axis_zero_as_none(evidence):
    """Other axes are right, but along axis 0 a mean is divided by the whole size."""
    outcome = evidence["mean 0"]
    whole = np.broadcast_to(outcome.inputs["upstream"], outcome.inputs["a"].shape)
    taken = evidence.same(outcome.got["gradient of a"], (whole / whole.size).tolist())
    return "mean 0" if evidence["mean 1"].passed and taken else None
