"""Takes a wrong submission from its code to its hints."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.grading.examiner import Examiner
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import best_figures, last_outcomes, run_tries
from leafgrade.grading.versions import syntax_of_another_python
from leafgrade.hint_model import Hint, Hints
from leafgrade.hints.borrowed_edits import Catalogue
from leafgrade.hints.checks import Checks
from leafgrade.hints.confirming import confirmed_stages
from leafgrade.hints.edits import Editor
from leafgrade.hints.hint import as_written, contradicted, hint_of, hint_of_text
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft
from leafgrade.hints.missing_parts import with_every_part
from leafgrade.hints.names import names_of, with_names_of, with_numbered_names
from leafgrade.hints.program import Program
from leafgrade.hints.right_code import Borrower, RightCode
from leafgrade.hints.search import Search
from leafgrade.hints.syntax_mends import Guess, first_error, guesses
from leafgrade.hints.trials import State, Trials
from leafgrade.model import Figure, Result
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import interpreter_of
from leafgrade.sandbox.python_process import OUR_PYTHON

# Larger files get no hints. The largest reference has 500 lines, and none of its functions 30.
LARGEST_FILE = 300_000  # bytes
MOST_LINES = 5000
MOST_FUNCTIONS = 200
LONGEST_FUNCTION = 300  # statements


class Mend(NamedTuple):
    hints: Hints
    code: StudentCode  # with all of them mended; it must reach no student
    stages: Sequence[State] = ()  # the file as it is, and then with more and more of it mended


class Graded(NamedTuple):
    earned: list[str]
    shares: tuple[tuple[str, float], ...]  # of the topics that earn only a part
    concessions: Concessions  # the last that helped it


class Finder:
    """Holds what a lab's searches share. Many runners can use it at once."""

    def __init__(self, runner: Runner, examiner: Examiner, right: Iterable[StudentCode]) -> None:
        for category in (SyntaxWarning, DeprecationWarning):  # on parsing students' code
            warnings.filterwarnings("ignore", category=category, module="<")
        self._lab = lab = runner.lab
        self._topics, self._checks = examiner.topics, Checks(runner)
        self._skeleton = Program(StudentCode.of(lab.info.skeleton.encode()))
        self._reference = Program(StudentCode.of(lab.reference.encode()), self._skeleton)
        own = (
            StudentCode.of(text.encode()) for _, text in lab.solutions(lab.files.right_solutions)
        )
        self._right = RightCode(
            [self._reference, *filter(None, map(self._program, [*own, *right]))]
        )
        self._catalogue = Catalogue(
            (mistake.edits for mistake in lab.declared.mistakes.values()),
            {name for body in self._reference.draft for name in names_of(body).all},
        )

    def likeness(self, code: StudentCode) -> str:
        """Equal for files whose code differs only in layout, comments and local names."""
        program = self._program(code)
        if not (program and program.draft):
            return ""
        functions = [(f.name, with_numbered_names(f.body)) for f in program.functions]
        text = repr((functions, sorted(program.top_level.items())))
        return hashlib.sha256(text.encode()).hexdigest()

    def mend(
        self, runner: Runner, code: StudentCode, result: Result, like: Mend | None = None
    ) -> Mend:
        """`like` is the mend of a file with the same likeness, which is tried first."""
        if _only_another_python_reads(runner, code):
            return Mend(Hints(), code)
        guess = self._best_guess(runner, code)
        program = guess and self._program(guess.code)
        if not (guess and program and program.has_own_functions):
            return Mend(Hints(), code)
        earned = before = result.earned
        concessions: Concessions = frozenset()
        shares = _partly_earned(result.figures)
        # An advisory is all that a result shows of the concessions that the file needed.
        if guess.wrong or result.advisories or result.load_failure:
            earned, shares, concessions = self._graded(runner, guess.code)

        stages = _translated(like.stages, program.draft) if like else []
        proved: list[tuple[Hint, StudentCode]] = []
        searchable = {check.topic for check in self._checks.searched}
        if searchable.difference(earned) and not program.is_blank:
            with runner.session(guess.code, concessions) as session:
                trials = Trials(session, program, runner.tolerance)
                proved = list(self._proved(runner, program, trials, stages, earned))
                if not (like and proved and proved[-1][0].earned == like.hints.steps[-1].earned):
                    stages = self._search(runner, program, trials, earned)
                    proved = list(self._proved(runner, program, trials, stages, earned))

        hints = [as_written(hint, code, guess.code) for hint, _ in proved]
        if guess.wrong and (hints or result.load_failure or set(earned) > set(before)):
            first = hint_of_text(code, guess.code, guess.wrong, earned)
            hints.insert(0, replace(first, shares=shares))
        found = Hints(tuple(hints), contradicted(hints, result, self._lab.info))
        return Mend(found, proved[-1][1], stages) if proved else Mend(found, guess.code)

    def _program(self, code: StudentCode) -> Program | None:
        try:
            program = None if _is_too_large(code) else Program(code, self._skeleton)
        except (RecursionError, ValueError):  # code that Python can read, but not write back
            return None
        lengths = [len(body) for body in program.draft] if program else [0]
        is_long = max(lengths, default=0) > LONGEST_FUNCTION or len(lengths) > MOST_FUNCTIONS
        return None if is_long else program

    def _best_guess(self, runner: Runner, code: StudentCode) -> Guess | None:
        def credit(guess: Guess) -> float:
            with runner.session(guess.code) as session:
                program = Program(guess.code, self._skeleton)
                trials = Trials(session, program, runner.tolerance)
                return sum(trials.credits([program.draft], self._checks.searched)[0])

        parsing = [] if _is_too_large(code) else guesses(code)
        found = [
            with_every_part(guess, self._skeleton, self._reference)
            for guess in parsing
            if self._program(guess.code)
        ]
        return max(found, key=credit) if found[1:] else next(iter(found), None)

    def _graded(self, runner: Runner, code: StudentCode) -> Graded:
        tries = run_tries(runner, code, self._topics)
        helped = [one.concessions for one in tries if None in one.crashes.values()]
        loaded = [one.concessions for one in tries if not one.loaded.failure]
        earned = [topic for topic, crash in last_outcomes(tries).items() if not crash]
        concessions = (helped[::-1] or loaded or [frozenset()])[0]
        return Graded(earned, _partly_earned(best_figures(tries)), concessions)

    def _search(
        self, runner: Runner, program: Program, trials: Trials, earned: list[str]
    ) -> list[State]:
        judge, borrower = Judge(trials), Borrower(program, self._right, self._reference.by_name)
        search = Search(judge, Editor(program, borrower, self._catalogue), borrower)
        return confirmed_stages(runner, self._checks, program, judge, search, earned)

    def _proved(
        self,
        runner: Runner,
        program: Program,
        trials: Trials,
        stages: Sequence[State],
        earned: list[str],
    ) -> Iterator[tuple[Hint, StudentCode]]:
        """A stage is a hint only if real grading, which no search has seen, shows a gain."""
        last = 0
        for place, after in enumerate(stages[1:], 1):
            trials.end_child()
            mended = program.code_with(after.draft)
            now, shares, _ = self._graded(runner, mended)
            # A true mend can cost a topic that the slip passed by luck, but not many.
            gained, lost = self._worth(set(now) - set(earned)), self._worth(set(earned) - set(now))
            if gained and gained >= 2 * lost:
                hint = hint_of(program, trials, stages[last], after, now)
                yield replace(hint, shares=shares), mended
                last, earned = place, now

    def _worth(self, topics: set[str]) -> float:
        return sum(topic.points for topic in self._lab.info.topics if topic.id in topics)


def _partly_earned(figures: dict[str, Figure]) -> tuple[tuple[str, float], ...]:
    return tuple((topic, it.share) for topic, it in figures.items() if 0 < it.share < 1)


def _only_another_python_reads(runner: Runner, code: StudentCode) -> bool:
    """Edits are made by the grader's Python, which would take such syntax for a mistake."""
    if interpreter_of(runner.sandbox) == OUR_PYTHON or not (error := first_error(code)):
        return False
    return any(syntax_of_another_python(code, error.line or 1, OUR_PYTHON))


def _translated(stages: Sequence[State], own: Draft) -> list[State]:
    """Another file's stages in this file's names."""
    if not stages or len(stages[0].draft) != len(own):
        return []
    return [
        stage._replace(draft=tuple(map(with_names_of, stage.draft, stages[0].draft, own)))
        for stage in stages
    ]


def _is_too_large(code: StudentCode) -> bool:
    return len(code.text) > LARGEST_FILE or len(code.lines) > MOST_LINES
