"""The five tasks of the Refactory data set, as labs. Nothing of the data set is kept here.

A lab's reference is read from the unpacked folder, and its cases are drawn by the functions below.
"""

import ast
from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.runtime.calls import Call
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.requests import batch

PROBES = '''
def call(student, function, arguments):
    """One call. The course's tests tell a tuple from a list, and 1 from True, so this does too."""
    result = getattr(student, function)(*arguments)
    return [type(result).__name__, result]

def course_test(student, given, text):
    names = {}
    exec(given, names)
    return str(eval(text, {**vars(student), **names}))
'''
HEADING = """
from leafgrade.authoring import Case, Lab
from . import probes

lab = Lab("A task of the Refactory set")

def topic(function, cases=40):
    def declare(arguments):
        def make_case(draw):
            return Case(probes.call, function=function, arguments=arguments(draw))
        make_case.__name__ = make_case.__doc__ = function
        lab.topic(points=10, cases=cases)(make_case)
    return declare
"""
TOPICS = {
    1: """
@topic("search", cases=60)
def arguments(draw):
    numbers = sorted(draw.shuffled(range(-6, 13))[: draw.each([3, 0, 1, 6, 2])])
    x = draw.choice(numbers) if numbers and draw.chance(0.4) else draw.integer(-10, 16)
    return x, draw.each([list, tuple])(numbers)
""",
    2: """
MONTHS, DAYS = ["January", "February", "May", "June"], ["1", "2", "10", "16", "18"]

def birthdays(draw):
    dates = [(month, day) for month in MONTHS[: draw.integer(2, 4)] for day in DAYS]
    return tuple(draw.shuffled(dates)[: draw.integer(2, 7)])

topic("unique_day")(lambda draw: (draw.choice(DAYS), birthdays(draw)))
topic("unique_month")(lambda draw: (draw.choice(MONTHS), birthdays(draw)))
topic("contains_unique_day")(lambda draw: (draw.choice(MONTHS), birthdays(draw)))
""",
    3: """
@topic("remove_extras")
def arguments(draw):
    return ([draw.integer(1, 5) for _ in range(draw.each([5, 0, 3, 6, 1, 4, 2]))],)
""",
    4: """
@topic("sort_age")
def arguments(draw):
    ages = draw.shuffled(range(15, 40))[: draw.each([5, 0, 3, 6, 1, 4, 2])]
    return ([(draw.choice("MF"), age) for age in ages],)
""",
    5: """
@topic("top_k")
def arguments(draw):
    numbers = [draw.integer(1, 9) for _ in range(draw.integer(1, 9))]
    return numbers, draw.each([draw.integer(1, len(numbers))] * 3 + [0, len(numbers)])
""",
}


class Task:
    def __init__(self, number, data: Path, course: Path):
        self._folder, name = data / f"question_{number}", f"task{number}"
        source = (self._folder / "code/reference/reference.py").read_text()
        files = {
            f"reference/{name}.py": "\n\n".join(map(_marked, ast.parse(source).body)),
            f"sample_tests/{name}/probes.py": PROBES,
            f"hidden_tests/{name}/topics.py": HEADING + TOPICS[number],
        }
        for path, text in files.items():
            (course / path).parent.mkdir(parents=True, exist_ok=True)
            (course / path).write_text(text)
        self.lab = Course(course).lab(name)
        self._given = b"".join(path.read_bytes() for path in self._folder.glob("code/global.py"))

    def programs(self, kind):
        """Each after the task's given code, as the course ran them."""
        paths = sorted(self._folder.glob(f"code/{kind}/*.py"))
        return [StudentCode.of(self._given + b"\n" + path.read_bytes()) for path in paths]

    def passes_the_courses_tests(self, runner, code):
        calls, outputs = (
            [path.read_text().strip() for path in sorted(self._folder.glob(f"ans/{kind}_*.txt"))]
            for kind in ("input", "output")
        )
        cases = [
            (Call("course_test"), {"given": self._given.decode(), "text": text}) for text in calls
        ]
        with runner.session(code) as session:
            (reply,) = session.run([batch(cases)])
        return reply.values == outputs


def _marked(function):
    heading, *body = ast.unparse(function).splitlines()
    return "\n".join([heading, "    # BEGIN SOLUTION", *body, "    # END SOLUTION", ""])
