"""Each page and save of `leafgrade review`, beside `python -c "import numpy"`. See docs/speed.md.

python grader/benchmarks/review_app.py [STUDENTS]
"""

import html
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from speed import LEAFGRADE, TENSOR, run, seconds, written_class

ROUNDS = 15


def prepare(size: int) -> list[str]:
    """A class in four sections, nine tenths marked by hand, with about 40 rows in the inbox."""
    files, chance = written_class(size), random.Random(0)
    srns = [file.stem for file in files]
    for number, file in enumerate(files[-ROUNDS:]):
        file.rename(file.with_name(f"main ({number}).py")).write_text(
            f"{TENSOR.reference}#{number}"
        )
    for file, other in zip(files[-3 * ROUNDS : -ROUNDS], files):
        file.with_stem(f"{file.stem} (1)").write_bytes(other.read_bytes() + b"# again")
    listed = (f"{srn},Made Up {n},{'ABCD'[n % 4]}" for n, srn in enumerate(srns))
    Path("roster.csv").write_text("\n".join(["SRN,Name,Section", *listed]))
    Path("out").mkdir()
    Path("out/settings.toml").write_text("[rubric]\nviva = 10\nstyle = 5")
    run(LEAFGRADE, "grade", files[0].parent, "--roster", "roster.csv", "--out", "out")
    marked = (
        f"{srn},{chance.randint(0, 10)},{chance.randint(0, 5)},Remark {chance.randrange(200)}"
        for srn in srns[size // 10 : -3 * ROUNDS]
    )
    Path("viva.csv").write_text("\n".join(["SRN,viva,style,comment", *marked]))
    print(f"enter: {seconds(run, LEAFGRADE, 'enter', 'viva.csv', '--out', 'out'):.2f} s")
    return srns


class Browser:
    """Times each request to its last byte."""

    def __init__(self, link: str) -> None:
        self.address, self.times = urlsplit(link), defaultdict(list)
        self.connection = HTTPConnection(self.address.netloc)

    def ask(self, job: str, page: str, form: dict | None = None) -> str:
        """The page, or for a form where it leads."""
        headers = {
            "Origin": f"http://{self.address.netloc}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        body = form and urlencode(form, doseq=True)
        start = time.perf_counter()
        self.connection.request("POST" if form else "GET", self.address.path + page, body, headers)
        reply = self.connection.getresponse()
        text = reply.read().decode()
        self.times[job].append(time.perf_counter() - start)
        assert reply.status == (303 if form else 200), text
        return reply.headers["Location"] if form else text


def rows_in(page: str) -> list[str]:
    return [html.unescape(value) for value in re.findall(r'name="row" value="(.*?)"', page)]


def one_round(browser: Browser, srns: list[str], at: int) -> None:
    ask, student = browser.ask, f"student?srn={srns[at]}"
    inbox = ask("inbox", "inbox")
    unowned = next(row for row in rows_in(ask("inbox", "inbox?section=none")) if "unknown" in row)
    rival, name = rows_in(inbox)[0], re.search(r'<button name="file" value="(.*?)"', inbox)[1]
    ask("save: choose a file", "inbox", {"row": rival, "file": name})
    ask("save: name an owner", "inbox", {"row": unowned, "owner": srns[-1 - at]})
    ask("students", f"students?sort=name&page={at + 1}")
    ask("students, searched", f"students?q=gradient+{at}&sort=-mark")
    form = {"item:viva": 7, "item:style": 3, "comment": f"New {at}", "line": 1}
    ask("student", student + "&unmarked=1&sort=name")
    saved = ask(
        "save: marks and a comment", student, form | {"row": rows_in(ask("student", student))[0]}
    )
    ask("save: undo", student, {"undo": re.search(r"done=([\d-]+)", saved)[1]})
    ask("compare", f"compare?a={srns[at]}&b={srns[at + 1]}")
    ask("log", f"log?page={at + 1}")
    ask("groups", "groups")
    largest = html.unescape(re.search(r'href="(group\?.*?)"', ask("groups", "groups?by=cause"))[1])
    members = rows_in(ask("the largest group", largest))
    ask("save: a group of 24", largest, {"row": members[-24:], "adjust": 1, "comment": f"All {at}"})
    if at == ROUNDS - 1:
        members = rows_in(ask("the largest group", largest))
        ask(f"save: a group of {len(members):,}", largest, {"row": members, "adjust": 1})
        run(LEAFGRADE, "override", srns[0], "--comment", "From a terminal", "--out", "out")
        ask("a page after an override", "inbox")
        run(LEAFGRADE, "grade", "--out", "out")
        ask("a page after a regrade", "inbox")


def measure(srns: list[str]) -> None:
    start = time.perf_counter()
    command = [LEAFGRADE, "review", "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = Browser(next(line for line in server.stdout if "http" in line).strip())
            print(f"review starts in {time.perf_counter() - start:.2f} s")
            imports = []
            for at in range(ROUNDS):
                imports.append(seconds(run, sys.executable, "-c", "import numpy"))
                one_round(browser, srns, at)
        finally:
            server.send_signal(signal.SIGINT)
    unit = statistics.median(imports)
    print(f"import numpy: {unit:.3f} s. Times that, the median and the slowest:")
    for job, times in browser.times.items():
        print(f"  {job:<28}{statistics.median(times) / unit:6.2f}{max(times) / unit:6.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure(prepare(int(sys.argv[1]) if sys.argv[1:] else 5000))
        taken = seconds(run, LEAFGRADE, "semester", "a=out", "--to", "semester.xlsx")
        print(f"semester, one week as xlsx: {taken:.2f} s")
