"""Opens sandbox sessions for a lab."""

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.model import Rules, Sandbox
from leafgrade.runtime.comparison import Tolerance
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import launcher_for
from leafgrade.sandbox.inside.messages import Setup
from leafgrade.sandbox.session import Session


class Runner:
    """One sandbox, for one file at a time. It starts warming up as soon as it is made."""

    def __init__(self, lab: LoadedLab, rules: Rules, sandbox: Sandbox) -> None:
        self.lab = lab.graded_on(rules.seed)
        self.rules = rules
        self.sandbox = sandbox
        # Without Landlock, /tmp is open, so a child could leave hidden inputs for the next one.
        self.keeps_children_apart = sandbox.kind != "other-user"
        self.has_short_integers = sandbox.kind == "wasm"
        self.tolerance = Tolerance(rules.tolerance, lab.declared.relative_tolerance)
        allowed, skeleton = tuple(lab.declared.allowed), tuple(lab.skeleton)
        setup = Setup(rules.memory_mb, allowed, lab.probes.source, lab.given, skeleton, lab.data)
        self._launcher = launcher_for(sandbox, setup)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    def session(self, code: StudentCode, concessions: Concessions = frozenset()) -> Session:
        return Session(self._launcher, code, self.rules.cpu_seconds, concessions)
