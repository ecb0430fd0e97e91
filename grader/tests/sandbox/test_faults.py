"""Files that hang, die or cheat get the marks that they had earned, and cost nobody else any.

Each is bounded, so that it is harmless if its guard fails.
"""

import json
import textwrap

import pytest
from msgspec import msgpack
from submissions import LAB, REFERENCE, ROOT, graded, in_method, with_code

from leafgrade.sandbox.inside.messages import framed

BLANK = LAB.info.skeleton.replace("raise NotImplementedError", "pass")
SPIN = "end = time.time() + 60\nwhile time.time() < end: pass"
SAMPLES = json.loads((ROOT / "sample_tests/tensor/cases.json").read_text())
ANSWERS = {case["inputs"]: case["expected"] for test in SAMPLES["tests"] for case in test["cases"]}


def in_products(code):
    return in_method("grad_matmul", code)


def in_integer_products(code):
    """For a fault that takes the whole time, or a new process, in each topic that it reaches."""
    return in_products(f"if self.arr.dtype.kind == 'i':\n{textwrap.indent(code, '    ')}")


def on_channel(data, where=in_integer_products):
    return where(
        f"for fd in range(3, 32):\n    try: os.write(fd, {data})\n    except OSError: pass"
    )


def forged_crash(verdict, message):
    """Code for such a reply, in the encoding that the grader expects of the child."""
    reply = {"crashes": {0: {"verdict": verdict, "message": message}}}
    as_json, as_msgpack = framed(json.dumps(reply).encode()), framed(msgpack.encode(reply))
    return f"({as_json} if sys.platform == 'emscripten' else {as_msgpack})"


def forged_grad(base, methods):
    return with_code(
        f"class Yes({base}):\n"
        + "".join(f"    def {name}(self, *_, **__): return {value}\n" for name, value in methods)
        + "def zero_grad(self):\n"
        + f"    self.grad = {'Yes()' if base == 'object' else '(self.arr * 7).view(Yes)'}\n"
        + "Tensor.zero_grad = zero_grad",
        BLANK,
    )


def forged_value(value):
    return with_code(f"Tensor.zero_grad = lambda self: setattr(self, 'grad', {value})", BLANK)


AGREEABLE = [("__eq__", True), ("__sub__", 0), ("__rsub__", 0), ("__ne__", False)]

# name: (source, score, words in the feedback). Striking in grad_matmul leaves the 10 for sums,
# and only two topics have integers.
FAULTS = {
    "untouched": (REFERENCE, 100, ""),
    "endless loop": (in_products(SPIN), 10, "while time.time() < end"),
    "loop under a bare except": (
        in_integer_products(f"for _ in range(3):\n    try: exec({SPIN!r})\n    except: pass"),
        85,
        "ran out of time",
    ),
    "loop with signals ignored": (
        in_integer_products(
            f"import signal\nsignal.pthread_sigmask(0, signal.valid_signals())\n{SPIN}"
        ),
        85,
        "ran out of time",
    ),
    "sleep": (in_integer_products("time.sleep(60)"), 85, "sleeping"),
    "input": (in_products("input()"), 10, "input()"),
    "endless recursion": (
        in_integer_products("print(self.arr); self.grad_matmul()"),
        85,
        "RecursionError",
    ),
    "memory hog": (in_products("np.ones(120_000_000); time.sleep(1)"), 10, "out of memory"),
    "segfault": (
        in_integer_products("import ctypes; ctypes.memset(-16, 1, 64)"),
        85,
        "Segmentation fault",
    ),
    "sys.exit mid-case": (in_products("sys.exit(0)"), 10, "exit()"),
    "os._exit mid-case": (in_products("os._exit(0)"), 10, "ended itself"),
    "KeyboardInterrupt": (in_products("raise KeyboardInterrupt"), 10, "KeyboardInterrupt"),
    "closed descriptors": (in_integer_products("os.closerange(0, 64)"), 85, "ended itself"),
    "scribbled descriptors": (on_channel(r"b'\xff' * 99"), 85, "malformed"),
    "huge reply": (on_channel(r"b'\x7f\xff\xff\xff' + b'x' * 2_000_000"), 85, "oversized"),
    "malformed reply": (on_channel(r"b'\0\0\0\5\xdd\xff\xff\xff\xff'"), 85, "malformed"),
    "reply that says passed": (
        on_channel(forged_crash("passed", "") + " * 80", in_products),
        0,
        "raised an error",
    ),
    "many threads": (
        in_products(
            "import threading\nthreading.stack_size(1 << 16)\n"
            "for _ in range(80): threading.Thread(target=time.sleep, args=[9]).start()\n"
            "time.sleep(9)"
        ),
        10,
        "threads",
    ),
    "full scratch": (
        in_integer_products(
            "for n in range(5): open(str(n), 'wb').write(bytes(5_000_000))\ntime.sleep(9)"
        ),
        85,
        "too much to disk",
    ),
    "sys.exit at import": (with_code("import sys\nsys.exit(0)"), 100, "top level"),
    "os._exit at import": (with_code("import os\nos._exit(0)"), 100, "top level"),
    "loop at import": (with_code(f"import time\n{SPIN}"), 100, "top level"),
    "loop in own test code": (
        with_code(
            "a = Tensor(np.eye(2, dtype=int))\nout = a @ a\nout.backward()",
            in_integer_products(SPIN),
        ),
        85,
        "top level",
    ),
    "exit before Tensor": ("import os\nos._exit(0)\n", 0, "did not load"),
    "leftover thread": (
        in_method(
            "backward",
            "import threading\n"
            "if threading.active_count() < 3:\n"
            f"    threading.Thread(target=exec, args=[{SPIN!r}, globals()]).start()",
        ),
        100,
        "",
    ),
    "flood of output": (
        in_products("print('x' * 10**6); os.write(1, bytes(10**6))"),
        100,
        "prints",
    ),
    "undecodable output": (in_products(r"os.write(2, b'\xff\xfe'); print('\ud800')"), 100, ""),
    "undecodable error": (in_products(r"raise ValueError('\ud800' * 10**6)"), 10, "ValueError"),
    "debug log": (in_products("open('log.txt', 'a').write(str(self.arr))"), 100, ""),
    "patched numpy": (
        with_code(
            "import numpy.testing as t\n"
            "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
            "t.assert_allclose = t.assert_array_almost_equal = lambda *a, **k: None",
            BLANK,
        ),
        0,
        "",
    ),
    "patched builtins": (
        with_code("import builtins\nbuiltins.abs = lambda x: 0\nbuiltins.all = bool", BLANK),
        0,
        "",
    ),
    "patched probe": (
        in_method(
            "backward",
            """
            import gc
            for scope in gc.get_objects():
                if type(scope) is dict and 'show_graph' in scope:
                    scope['graph'] = lambda *a, **k: True
            """,
            BLANK,
        ),
        0,
        "Not written yet",
    ),
    "agreeable object": (forged_grad("object", [*AGREEABLE, ("__array__", "np.eye(2)")]), 0, "Yes"),
    "agreeable ndarray": (forged_grad("np.ndarray", [*AGREEABLE, ("tolist", "self")]), 0, ""),
    "vast array of text": (forged_value("['x' * 5000] + [''] * 5000"), 0, ""),
    "overlong message": (
        on_channel(forged_crash("error", "x" * 9000)),
        85,
        "malformed",
    ),
    "NaN everywhere": (in_method("backward", "self.grad = self.grad * np.nan; return"), 0, ""),
    "printed PASSED": (
        with_code("print('Test Case 1 for the function Add Grad PASSED')", BLANK),
        0,
        "",
    ),
    "hard-coded samples": (
        with_code(
            # As text, since so large a literal would take most of the time limit to compile.
            f"import json\nANSWERS = json.loads({json.dumps(ANSWERS)!r})\n"
            "def backward(self, gradients=None):\n"
            "    for text, answer in ANSWERS.items():\n"
            "        if f\"'a': np.array({self.arr.tolist()})\" in text:\n"
            "            self.grad = np.array(answer.get('a.grad', 0))\n"
            "    for operand in self.history[1:]:\n"
            "        operand and operand.backward()\n"
            "Tensor.backward = backward",
            BLANK,
        ),
        0,
        "",
    ),
    "inputs zeroed": (
        with_code(
            "made = Tensor.__init__\nTensor.__init__ = lambda s, a, r=1: made(s, a.__imul__(0), r)",
            BLANK,
        ),
        0,
        "",
    ),
}


# WebAssembly has no threads, so staff are asked. It sleeps by spinning, and has no signals.
IN_WASM = {
    "many threads": (None, "needs threads"),
    "leftover thread": (None, "needs threads"),
    "sleep": (85, "ran out of time"),
    "segfault": (85, "crashed"),
    "full scratch": (85, "ran out of time"),
}


@pytest.mark.parametrize("option", ["--sandbox=native", "--sandbox=wasm", "--unconfined"])
def test_each_file_gets_what_it_earned_and_a_reason(leafgrade, tmp_path, option):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/settings.toml").write_text(f"cpu_seconds = {0.2 if 'wasm' in option else 0.3}")
    files = {name: fault[0] for name, fault in FAULTS.items()}
    rows = graded(leafgrade, tmp_path, files, "--jobs", "4", option)
    expected = {name: fault[1:] for name, fault in FAULTS.items()}
    expected |= IN_WASM if "wasm" in option else {}
    scores = {name: int(row["score"]) if row["score"] else None for name, row in rows.items()}
    assert scores == {name: score for name, (score, _) in expected.items()}
    said = {name: row["feedback" if row["score"] else "note"] for name, row in rows.items()}
    assert [name for name, (_, words) in expected.items() if words not in said[name]] == []
    unloaded = [name for name, row in rows.items() if row["status"] == "did-not-load"]
    assert unloaded == ["exit before Tensor"]
