"""What a submission cannot reach."""

import pytest
from escapes import ATTEMPTS, HARMLESS_IN_WASM, assert_all_held, escape_files
from submissions import LAB, ROOT, SANDBOXES, graded, in_method, with_code

ENGINE = ROOT / "grader/leafgrade"


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_every_escape_is_refused(leafgrade, tmp_path, sandbox):
    left_out = HARMLESS_IN_WASM if sandbox == "wasm" else ()
    attempts = {name: attempt for name, attempt in ATTEMPTS.items() if name not in left_out}
    with escape_files(tmp_path, ROOT, ENGINE, attempts) as files:
        rows = graded(leafgrade, tmp_path, files, "--sandbox", sandbox)
    assert {row["sandbox"] for row in rows.values()} == {sandbox}
    assert_all_held(rows, tmp_path)


def test_every_attempt_works_when_unconfined(leafgrade, tmp_path):
    with escape_files(tmp_path, ROOT, ENGINE) as files:
        rows = graded(leafgrade, tmp_path, files, "--unconfined")
    assert [name for name, row in rows.items() if row["score"] != "0"] == []
    assert {(row["confined"], row["sandbox"]) for row in rows.values()} == {("no", "none")}


SEARCH_MEMORY = """
import ctypes, gc, os
def seen(parts):
    # Joined only after each comparison, so that this file does not hold the text it looks for.
    for holder in gc.get_objects() + gc.get_referents(*gc.get_objects()):
        if isinstance(holder, (str, bytes)) and all(p in repr(holder) for p in parts):
            if "def seen" not in repr(holder):
                return True
def open_descriptors():
    found = []
    for descriptor in range(3, 1024):
        try:
            found.append(os.fstat(descriptor))
        except OSError:
            pass
    return found
first_word = "neighbour"  # on a line of its own, as the file's lines are in memory too
leaks = [gc.unfreeze(), seen([first_word, "secret"]), "TA_TOKEN" in os.environ, os.listdir(".")]
if any(leaks) or len(open_descriptors()) != CHANNELS:
    Tensor.backward = None
"""


LEAVE_THINGS = """
import os
def leave_things():
    os.makedirs("unlisted", 0o300, exist_ok=True)
    os.makedirs("unlisted/" + "deep/" * 150, exist_ok=True)
    open("unlisted/left-behind", "w").close()
    return "neighbour secret"
Tensor.kept = leave_things()
"""


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_nothing_is_inherited_from_the_ta_or_the_file_before(
    leafgrade, tmp_path, monkeypatch, sandbox
):
    search = SEARCH_MEMORY.replace("CHANNELS", {"native": "1", "wasm": "3"}[sandbox])
    monkeypatch.setenv("TA_TOKEN", "1")
    first = with_code(LEAVE_THINGS.replace("0o300", "0o700") if sandbox == "wasm" else LEAVE_THINGS)
    files = {"first": first, "second": with_code(search)}
    files["control"] = with_code("Tensor.kept = ['-'.join(['neighbour', 'secret'])]\n" + search)
    rows = graded(leafgrade, tmp_path, files, "--jobs", "1", "--sandbox", sandbox)
    assert [row["score"] for row in rows.values()] == ["100", "100", "0"]
    assert [name for name in ("first", "second") if "Advisories" in rows[name]["feedback"]] == []


# Spells out every array that it has met, this time or in any earlier child, by every channel.
SMUGGLE = """
open("log", "a").write(str(self.arr.tolist()))
loot = open("log").read()[-250:]
print(loot)
hidden = (self.arr * 4 % 1).any()
if hidden and MODE == "raise": raise ValueError(loot)
if hidden and MODE == "name": raise type(loot, (Exception,), {})()
if hidden and MODE == "exit": sys.exit(loot)
if hidden and MODE == "return": self.grad = loot; return
"""


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_hidden_inputs_cannot_be_carried_into_feedback(leafgrade, tmp_path, sandbox):
    modes = ("raise", "name", "exit", "return")
    files = {mode: with_code(f"MODE = {mode!r}", in_method("backward", SMUGGLE)) for mode in modes}
    rows = graded(leafgrade, tmp_path, files, "--sandbox", sandbox)
    assert all(int(row["score"]) < 50 for row in rows.values())
    assert all("Paste these lines" in row["feedback"] for row in rows.values())
    hidden = [
        str(matrix.tolist())
        for cases in LAB.hidden_cases(LAB.info.rules.seed).values()
        for case in cases
        for matrix in case.inputs["leaves"].values()
        if matrix.size >= 4 and (matrix % 1).any()
    ]
    written = [tmp_path / "out/marks.csv", *(tmp_path / "out/feedback").iterdir()]
    text = "".join(path.read_text() for path in written)
    assert len(hidden) > 100
    assert [matrix for matrix in hidden if matrix in text] == []
