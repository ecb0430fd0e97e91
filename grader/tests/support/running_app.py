"""A real `leafgrade review` process, and a small made-up class for it."""

import csv
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG

FIVE, SIX = "PES1UG19CS555", "PES1UG19CS666"
ROSTER = f"""SRN,Name,Section
{ONE},Made-up Núñez,A
{TWO},Made-up Two,B
{THREE},Made-up Three,A
{FOUR},Made-up Four,B
{FIVE},Made-up Five,A
{SIX},Made-up Six,B
"""
# The first three fail alike, FOUR has rival files, and FIVE's has no id.
FILES = {
    f"{ONE}.py": WRONG,
    f"{TWO}.py": WRONG + b"# two",
    f"{THREE}.py": WRONG + b"# three",
    f"{FOUR}.py": WRONG + b"# first try",
    f"{FOUR} (1).py": RIGHT + b"# second try",
    "main.py": RIGHT,
}


class RunningApp:
    def __init__(self, out, *options):
        self.out = out
        command = [sys.executable, "-m", "leafgrade", "review", "--out", out, *options]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.link = next(line for line in self.process.stdout if "http" in line).strip()
        self.address = urlsplit(self.link)

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            assert self.process.communicate(timeout=60)[1] == ""
            assert self.process.returncode == 0

    def ask(self, page="", form=None, path=None, **headers):
        """The status and the text. A form comes with the app's own Origin, unless one is given."""
        if form is not None:
            headers = {"Origin": f"http://{self.address.netloc}"} | headers
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection = HTTPConnection(self.address.netloc, timeout=60)
        connection.request(
            "GET" if form is None else "POST",
            path or self.address.path + page,
            form and urlencode(form, doseq=True),
            {name: value for name, value in headers.items() if value is not None},
        )
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    def marks(self, column="score"):
        with open(self.out / "marks.csv", encoding="utf-8", newline="") as table:
            return {row["srn"]: row[column] for row in csv.DictReader(table)}
