"""Opens sandbox sessions for a lab."""

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.model import Rules
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.confinement import Confinement
from leafgrade.sandbox.launchers import Setup, launcher_for
from leafgrade.sandbox.protocol import LabCode, compiled
from leafgrade.sandbox.session import Session


class Runner:
    """One sandbox, for one file at a time. It starts warming up as soon as it is made."""

    def __init__(self, lab: LoadedLab, rules: Rules, confinement: Confinement) -> None:
        self.lab = lab
        self.rules = rules
        self.confinement = confinement
        self.confined = confinement is not Confinement.UNCONFINED
        # Without Landlock, /tmp is open, so a child could leave hidden inputs for the next one.
        self.keeps_children_apart = confinement is not Confinement.OTHER_USER
        setup = Setup(rules.memory_mb, lab.declared.packages, lab.declared.given)
        self._launcher = launcher_for(confinement, setup)
        given = {name: compiled(source, f"{name}.py") for name, source in lab.given.items()}
        probes = compiled(lab.probes.source, "probes.py")
        self._lab_code = LabCode(probes, given, tuple(lab.skeleton))

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    def session(self, code: StudentCode, concessions: Concessions = frozenset()) -> Session:
        return Session(self._launcher, self._lab_code, code, self.rules.cpu_seconds, concessions)
