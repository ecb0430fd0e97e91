"""Signs of the mistakes that can be written in too many ways for one wrong solution to show."""

import re

import numpy as np

from ..examples import AVG_GRAD, FORWARDS, GRAD_X, MAX, MAX_GRAD, POOLING, TO_X, TOPICS

SQUARE_LAYOUTS = ["one window", "overlap", "stride", "padding", "both", "left over"]


def only(failing, despite):
    """Some function is right on all the layouts of `despite`, but not on one of `failing`."""

    def sign(evidence):
        for function in TOPICS:
            easy = [*despite, "side of 3"] if function in POOLING else despite
            if all(evidence[f"{function} {layout}"].passed for layout in easy):
                for layout in failing:
                    outcome = evidence[f"{function} {layout}"]
                    if outcome.failed and not (_is_empty(outcome) or _changed_an_argument(outcome)):
                        return f"{function} {layout}"
        return None

    return sign


left_over = only(["left over"], despite=SQUARE_LAYOUTS[:-1])
sides_mixed_up = only(["oblong", "two strides", "two paddings"], despite=SQUARE_LAYOUTS)


def returns_nothing(evidence):
    for name in (f"{function} one window" for function in TOPICS):
        if evidence[name].failed and not evidence[name].crash and evidence[name].got is None:
            return name
    return None


def only_zeros(evidence):
    for function in TOPICS:
        results = [evidence[f"{function} {layout}"].got for layout in SQUARE_LAYOUTS]
        if all(type(got) is list and np.size(got) and not np.any(got) for got in results):
            return f"{function} one window"
    return None


def argument_changed(evidence):
    changed = (name for name in evidence.failures if _changed_an_argument(evidence[name]))
    return next(changed, None)


def _changed_an_argument(outcome):
    return isinstance(outcome.got, str) and "changed its argument" in outcome.got


def empty_crop(evidence):
    """A side of length 0 turns up where there is no padding, and only there."""
    for function in TOPICS:
        if evidence[f"{function} padding"].passed or evidence[f"{function} both"].passed:
            for name in (f"{function} overlap", f"{function} two paddings"):
                if _is_empty(evidence[name]):
                    return name
    return None


def _is_empty(outcome):
    """An empty slice was returned as the gradient of x, or x was to be copied into one."""
    if outcome.crash:
        return bool(re.search(r"into shape.*[(,]0[,)]", outcome.crash.message))
    return outcome.inputs["function"] in TO_X and np.size(outcome.got) == 0


def last_window_missing(evidence):
    """The output is one row and column short, with a stride of 1 and of 2 alike."""
    for function in FORWARDS:
        outcomes = [evidence[f"{function} {layout}"] for layout in ("overlap", "padding", "stride")]
        short = [np.array(one.expected)[:, :, :-1, :-1].tolist() for one in outcomes]
        if evidence.same([one.got for one in outcomes], short):
            return f"{function} overlap"
    return None


def padding_counted_once(evidence):
    """The output is one row and column short, but only where there is padding."""
    for function in FORWARDS:
        padded = evidence[f"{function} padding"]
        short = np.array(padded.expected)[:, :, :-1, :-1].tolist()
        if evidence[f"{function} overlap"].passed and evidence.same(padded.got, short):
            return f"{function} padding"
    return None


def overwrites(evidence):
    """Four windows hold the centre, and it has kept the share of just one, whichever that is."""
    for function in TO_X:
        outcome = evidence[f"{function} overlap"]
        if evidence[f"{function} one window"].failed or np.shape(outcome.got) != (1, 1, 3, 3):
            continue
        if function == MAX_GRAD and not evidence[f"{function} stride"].passed:
            continue  # a wrong winner can leave the centre with one share too
        arguments = outcome.inputs["arguments"]
        shares = arguments["upstream"][0, 0] / (4 if function == AVG_GRAD else 1)
        if function == GRAD_X:
            shares = shares * arguments["weight"][0, 0, ::-1, ::-1]
        got, right = np.array(outcome.got)[0, 0], np.array(outcome.expected)[0, 0]
        corners_right = evidence.same(got[::2, ::2].tolist(), right[::2, ::2].tolist())
        if corners_right and np.isclose(shares, got[1, 1]).any():
            return f"{function} overlap"
    return None


def starts_at_zero(evidence):
    lost = evidence.same(evidence[f"{MAX} negative"].got, [[[[0]]]])
    return f"{MAX} negative" if lost and evidence[f"{MAX} one window"].passed else None


def zero_border_wins(evidence):
    """Negative elements are lost beside a border, though they count where there is none."""
    for function in (MAX, MAX_GRAD):
        name = f"{function} negative, padding"
        copes = evidence[f"{function} negative"].passed and evidence[f"{function} both"].passed
        if copes and evidence.same(evidence[name].got, [[[[0, 0], [0, 0]]]]):
            return name
    return None


def bias_on_wrong_axis(evidence):
    """With one filter, every axis is as good as another."""
    mine, right = evidence["two filters"].got, evidence["two filters"].expected
    if evidence["one filter"].crash or mine is None:
        return None
    by_column = evidence["two filters"].inputs["convolved"] + evidence["two filters"].inputs["bias"]
    wrong = not evidence.same(mine["out.arr"], right["out.arr"])
    return "two filters" if wrong and evidence.same(mine["out.arr"], by_column.tolist()) else None


def no_bias_crashes(evidence):
    crash = evidence["no bias"].crash
    only_then = crash and crash.line and crash != evidence["one filter"].crash
    return "no bias" if only_then and "NoneType" in crash.message else None


def wrong_part(example, part):
    def sign(evidence):
        outcome = evidence[example]
        return None if evidence.same(outcome.got[part], outcome.expected[part]) else example

    return sign


def not_registered(evidence):
    got = evidence["parameters"].got
    return "parameters" if got["bias.arr"] and got["len(parameters())"] < 2 else None


def not_he_normal(evidence):
    """A weight of the wrong shape can be too small a sample to judge."""
    outcome, shape = evidence["first weights"], evidence["parameters"].got["weight.shape"]
    judged = not outcome.crash and sorted(shape) == [2, 3, 4, 5]
    return "first weights" if judged and not weights_repeated(evidence) else None


def weights_repeated(evidence):
    """Weights that are all equal were not drawn at all, which is another mistake."""
    got = evidence["first weights"].got
    return "first weights" if got["share repeated"] > 0.25 and got["std"] > 1e-9 else None


def parameter_cut_off(evidence):
    """A parameter shapes the output, and yet its gradient is 0."""
    for values, name, part in [
        ("one filter", "one filter", "bias.grad"),
        ("scale and shift", "gradients", "weight.grad"),
        ("scale and shift", "gradients", "bias.grad"),
    ]:
        used, seen = evidence[values], evidence[name].got
        right = used.got and evidence.same(used.got["out.arr"], used.expected["out.arr"])
        if right and seen and seen[part] == [0]:
            return name
    return None


def channels_mixed(evidence):
    return "two channels" if evidence["scale and shift"].passed else None


def statistics_misshapen(evidence):
    got = evidence["one batch"].got
    return None if all(np.shape(value) == (1,) for value in got.values()) else "one batch"


def batch_statistics_in_eval(evidence):
    """After eval(), the same batch gives what it gave in training."""
    trained, outcome = evidence["standardise"].got["out.arr"], evidence["eval"]
    if evidence.same(outcome.got["out.arr"], outcome.expected["out.arr"]):
        return None
    centred = abs(np.mean(trained)) < 0.01 < np.ptp(trained)  # so the batch's mean is used at all
    return "eval" if evidence.same(outcome.got["out.arr"], trained) and centred else None


def statistics_move_in_eval(evidence):
    got, right = evidence["eval"].got, evidence["eval"].expected
    moved = not evidence.same(np.ravel(got["running_mean"]).tolist(), right["running_mean"])
    return "eval" if moved and not isinstance(got["running_mean"], str) else None
