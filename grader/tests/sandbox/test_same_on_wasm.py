"""The wasm sandbox gives the marks that the native one gives, or asks staff."""

import pytest
from submissions import LAB, SANDBOXES, graded, in_method

from leafgrade.course.course import Course

# Each works on a real Python. With words, wasm cannot run it, and its note must say so.
STATEMENTS = {
    "assert self.arr.dtype == int or self.arr.dtype == float": "",
    "assert self.arr.dtype in (np.int64, np.float64)": "",
    "np.bincount(np.ones(2, 'int64')), np.take(self.arr, np.zeros(1, 'int64'))": "",
    "import numpy.matlib, numpy.testing, sqlite3; np.fft.fft([1]), np.linalg.svd(np.eye(2))": "",
    "sys.setrecursionlimit(10**5); f = lambda n: n and f(n - 1); f(5000)": "",
    "open('/home/me/log.txt', 'a').write('x')": "",
    "np.add.reduceat(np.ones(2), np.zeros(1, 'int64'))": "64-bit integers",
    "assert np.arange(2).dtype == np.int64": "",
    "assert np.rint(np.ones(1) * 1e12).astype(int) == 10**12 == np.array([10**6], int) ** 2": "",
    "assert np.ones(2).view(int).size == 2 and type(int('1')) == int and isinstance(1, int)": "",
    "assert np.issubdtype(self.arr.dtype, int) or self.arr.dtype == float": "",
    "assert isinstance(np.argmax([1]), np.int64)": "64-bit integers",
    "assert np.isfinite(np.exp(np.longdouble(900)))": "long doubles",
    "import zoneinfo; zoneinfo.ZoneInfo('Asia/Kolkata')": "time zones",
    "import warnings\nwith warnings.catch_warnings(record=True) as seen:\n"
    "    warnings.simplefilter('always'); np.exp(np.full(1, 1e3))\nassert seen": "numpy's floating",
    "np.random.randint(2**32)": "64-bit integers",
    "import threading; threading.Thread().start()": "threads",
    "import signal; signal.alarm(0)": "timers",
    "import resource; resource.getrlimit(resource.RLIMIT_STACK)": "the module resource",
    "try:\n    with np.errstate(all='raise'): return np.ones(1) / 0, 0\nexcept Exception: pass": (
        "numpy's floating-point errors"
    ),
}


@pytest.mark.parametrize("name", Course(None).lab_names())
def test_the_solutions_of_the_audit_get_the_same_marks(leafgrade, swept, tmp_path, name):
    lab = Course(None).lab(name)
    files = {"reference": lab.reference, "skeleton": lab.info.skeleton}
    files |= {f"right {n}": text for n, text in lab.solutions(lab.files.right_solutions)}
    files |= {f"wrong {n}": text for n, text in lab.solutions(lab.files.wrong_solutions)}
    files |= {mistake: lab.with_mistake(mistake) for mistake in lab.declared.mistakes}
    files = swept(files, every=16)
    native = graded(leafgrade, tmp_path / "native", files, "--lab", name, "--sandbox", "native")
    # Those that loop without end get a shorter limit on wasm, or each would take minutes.
    endless = {n for n, row in native.items() if row["feedback"].count("ran out of time") > 3}
    wasm = {}
    for names, settings in [(files.keys() - endless, ""), (endless, "cpu_seconds = 0.15")]:
        if names:
            folder = tmp_path / f"wasm-{len(wasm)}"
            (folder / "out").mkdir(parents=True)
            (folder / "out/settings.toml").write_text(settings)
            some = {n: files[n] for n in sorted(names)}
            wasm |= graded(leafgrade, folder, some, "--lab", name, "--sandbox", "wasm")

    def mark(row):
        return {c: row[c] for c in row if c in ("score", "status", "causes") or "topic:" in c}

    assert {n: mark(row) for n, row in wasm.items()} == {n: mark(row) for n, row in native.items()}


def test_a_difference_of_webassembly_costs_no_mark(leafgrade, tmp_path):
    files = {statement: in_method("grad_matmul", statement) for statement in STATEMENTS}
    native, wasm = (graded(leafgrade, tmp_path / s, files, "--sandbox", s) for s in SANDBOXES)
    assert {row["score"] for row in native.values()} == {"100"}
    assert {statement: row["score"] for statement, row in wasm.items()} == {
        statement: "" if lacking else "100" for statement, lacking in STATEMENTS.items()
    }
    assert [
        s for s, what in STATEMENTS.items() if what and f"needs {what}" not in wasm[s]["note"]
    ] == []


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_what_home_allows_and_no_sandbox_does_waits_for_review(leafgrade, tmp_path, sandbox):
    statements = ["import multiprocessing; multiprocessing.Lock()", "open('/proc/cpuinfo').close()"]
    files = {statement: in_method("grad_matmul", statement) for statement in statements}
    rows = graded(leafgrade, tmp_path, files, "--sandbox", sandbox)
    assert [row["status"] for row in rows.values()] == ["needs-review"] * len(statements)


def test_the_time_limit_allows_for_the_slower_interpreter(leafgrade, tmp_path):
    """The clock is the child's, so this holds however fast the machine is."""
    spin = """
        if self.arr.dtype.kind == "i" and self.arr.max() > 40 and not hasattr(Tensor, "warm"):
            Tensor.warm, end = True, time.process_time() + {seconds}
            while time.process_time() < end: pass
    """
    files = {"slow": in_method("backward", spin.format(seconds=4 * LAB.info.rules.cpu_seconds))}
    assert graded(leafgrade, tmp_path, files, "--sandbox", "wasm")["slow"]["score"] == "100"
