"""Whatever bytes a child sends, the grader refuses them or judges them, and never fails."""

import contextlib
import json
import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.msgpack import Ext, encode
from submissions import LAB

from leafgrade.grading.answers import answer
from leafgrade.grading.examples import ExampleRun, Examples
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice
from leafgrade.sandbox.replies import Loaded, Malformed, Place, Reply, decode

QUICK = settings(max_examples=300, derandomize=True, database=None, deadline=None)
VALID = encode(Reply([{"a.grad": [[1.0, 2.0]]}], {0: Crash("error", "boom", 3, "f")}))
VALUES = b"\x81" + encode("values")  # the start of a reply
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text(max_size=3)
    | st.binary(max_size=3)
    | st.just(Ext(1, b""))
)
KEYS = st.sampled_from(["a.grad", "b.grad", "c.grad", "pair", "stored", "first", 7])
DATA = st.recursive(
    LEAVES, lambda x: st.lists(x, max_size=3) | st.dictionaries(KEYS, x), max_leaves=8
)


@st.composite
def damaged(draw):
    start = draw(st.integers(0, len(VALID)))
    return VALID[:start] + draw(st.binary(max_size=6)) + VALID[start + draw(st.integers(0, 6)) :]


@QUICK
@given(st.binary() | damaged() | DATA.map(encode), st.sampled_from([Reply, Loaded, Place]))
@example(VALUES + b"\x91" * 500_000 + b"\0", Reply)
@example(VALUES + b"\xdd\xff\xff\xff\xff" * 1000, Reply)
@example(VALUES + b"\x91\xc7\x0c\xff" + b"\x7f" * 12, Reply)
def test_any_bytes_are_decoded_or_refused(payload, kind):
    with contextlib.suppress(Malformed):
        assert isinstance(decode(payload, kind, is_json=False), kind)


@pytest.mark.parametrize(
    "values",
    [
        "[" * 500_000,
        "[1" + "0" * 400 + "]",  # no float could be compared with it
        "[1" + "0" * 500_000 + "]",
        '["\\ud800"]',
        "[" + "0.5," * 200_000 + "0]",  # fits as text, but would not fit the native sandbox
        "[1]} {",
        "7",
    ],
    ids=lambda values: f"{values[:9]}-{len(values)}",
)
def test_json_is_refused_where_messagepack_could_not_say_the_same(values):
    with pytest.raises(Malformed):
        decode(f'{{"values": {values}}}'.encode(), Reply, is_json=True)


def test_json_carries_what_messagepack_does():
    values = [math.inf, 1e-320, 0.1 + 0.2, 2**63 - 1, True, None, {"\u03b8": [[1, 1.0]]}, math.nan]
    sent = {"values": values, "crashes": {3: {"verdict": "error", "message": "boom"}}}
    from_json = decode(json.dumps(sent).encode(), Reply, is_json=True)
    assert repr(from_json) == repr(decode(encode(sent), Reply, is_json=False))
    assert repr(from_json.values) == repr(values)


@pytest.fixture(scope="module")
def judge():
    with Runner(LAB, LAB.info.rules, SandboxChoice().sandbox(())) as runner:
        examples = Examples(runner, {})
        answer(runner, [examples.cases])
        yield runner, examples


def example_for(reply, runner, examples):
    run = ExampleRun(examples.cases.outcomes(reply), set(), reply.printed, {})
    code, verdicts = StudentCode.of(b""), {"addition": "wrong"}
    return examples.diagnosis(runner, code, frozenset(), run, verdicts, measured=()).example


@QUICK
@given(DATA, st.booleans(), st.integers(-2, 99))
def test_any_observation_is_judged_wrong(judge, value, under_right_names, place):
    runner, examples = judge
    values = [
        dict.fromkeys(right, value) if under_right_names and type(right) is dict else value
        for right in examples.cases.expected
    ]
    reply = decode(
        encode(Reply(values, {place: Crash("passed", "", -5)} if place % 2 else {})),
        Reply,
        is_json=False,
    )
    assert examples.cases.failure(reply).verdict != "passed"
    assert example_for(reply, runner, examples)


def test_a_deeply_nested_observation_is_judged_wrong(judge):
    runner, examples = judge
    for depth in (70, 400, *range(800, 1000, 5)):
        with contextlib.suppress(Malformed):
            reply = decode(
                VALUES + b"\xdc\0\x38" + (b"\x91" * depth + b"\0") * 56, Reply, is_json=False
            )
            assert example_for(reply, runner, examples)
