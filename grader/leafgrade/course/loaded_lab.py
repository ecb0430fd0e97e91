"""A lab's declarations joined with its files: everything the judge asks of a lab."""

import contextlib
import copy
import dataclasses
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from leafgrade.authoring.case import Case
from leafgrade.authoring.draw import Draw, seeded_integers
from leafgrade.authoring.lab import Example, Lab
from leafgrade.course.author_errors import blaming
from leafgrade.course.binding import Binder
from leafgrade.course.lab_files import LabFiles
from leafgrade.course.places import Places
from leafgrade.course.public_data import public_data
from leafgrade.course.skeleton import parts_to_write, skeleton_for_loader, skeleton_of
from leafgrade.course.solutions import completed, edited
from leafgrade.errors import UserError
from leafgrade.model import NOT_WRITTEN, LabInfo
from leafgrade.runtime.display import Probes
from leafgrade.runtime.measures import accuracy
from leafgrade.runtime.which_lab import evident_lab

DRAWN_EXAMPLES = 3  # for a topic whose author wrote none


class LoadedLab:
    def __init__(self, files: LabFiles, declared: Lab, probes: Probes) -> None:
        self.files = files
        self.declared = declared
        self.probes = probes
        self._hidden: dict[int, dict[str, list[Case]]] = {}
        self._secret_seeds = {declared.rules.seed}
        with blaming(files.reference, files.course):
            self.reference = files.reference.read_text("utf-8-sig")
            self.skeleton = skeleton_for_loader(self.reference)
            self.given = {
                name: LabFiles(files.course, name).reference.read_text("utf-8-sig")
                for name in declared.given
            }
            self.places = Places(self.reference)
            skeleton = skeleton_of(self.reference)
        self._binder = Binder(skeleton, probes)
        with blaming(files.probes, files.course):
            self._binder.check_judges()
        with blaming(files.topics, files.course):
            self._check_measures()
            bound = self._binder.bound
            self._own_examples = [
                dataclasses.replace(one, case=bound(one.case, declared.topics.get(one.topic or "")))
                for one in declared.examples.values()
            ]
            self.advisories = [
                dataclasses.replace(one, case=bound(one.case, None)) for one in declared.advisories
            ]
            self.first_samples = [
                (name, bound(case, None), hint) for name, case, hint in declared.first_samples
            ]
            mistakes = {NOT_WRITTEN.id: NOT_WRITTEN} | {
                name: replace(mistake.info, places=self.places.of_mistake(mistake))
                for name, mistake in declared.mistakes.items()
            }
        self.info = LabInfo(
            files.name,
            declared.title,
            tuple(topic.info for topic in declared.topics.values()),
            tuple(mistakes.values()),
            declared.rules,
            skeleton,
        )

    def _check_measures(self) -> None:
        for measure in self.declared.measures:
            if getattr(self.probes.module, measure.__name__, accuracy) is not measure:
                raise TypeError(
                    f"the measure {measure.__name__} must be defined in {self.files.probes}, "
                    "since SampleTest.py uses it too"
                )

    @cached_property
    def data(self) -> dict[str, bytes]:
        return public_data(self.files.data)

    @cached_property
    def parts_by_lab(self) -> dict[str, list[str]]:
        """What students write in each lab of the course."""
        parts = {}
        for path in sorted(self.files.reference.parent.glob("*.py")):
            with contextlib.suppress(ValueError, SyntaxError):  # a lab that is still being written
                parts[path.stem] = parts_to_write(path.read_text("utf-8-sig"))
        return parts

    def other_lab_of(self, source: bytes) -> str | None:
        """The lab that the file evidently answers, if it is not this one."""
        lab = evident_lab(source, self.parts_by_lab, self.info.name)
        return None if lab == self.info.name else lab

    def make_case(self, topic: str, draw: Draw) -> Case:
        with blaming(self.files.topics, self.files.course):
            declared = self.declared.topics[topic]
            return self._binder.bound(declared.make_case(draw), declared)

    def drawn(self, topic: str, stream: str, count: int, whole: bool = False) -> list[Case]:
        integers = seeded_integers(f"{self.info.name} {topic} {stream}")
        return [self.make_case(topic, Draw(integers, turn, whole)) for turn in range(count)]

    def hidden_cases(self, seed: int) -> dict[str, list[Case]]:
        if seed not in self._hidden:
            self._hidden[seed] = {
                name: self.drawn(name, f"hidden {seed}", topic.cases)
                for name, topic in self.declared.topics.items()
            }
        return self._hidden[seed]

    def graded_on(self, seed: int) -> "LoadedLab":
        """The lab that shows no case of this seed either, for a class whose settings name it."""
        if seed in self._secret_seeds:
            return self
        other = copy.copy(self)
        other._secret_seeds = {*self._secret_seeds, seed}
        for worked_out in ("_hidden_identities", "examples"):
            vars(other).pop(worked_out, None)
        return other

    def public_cases(self, topic: str, stream: str, count: int, whole: bool) -> list[Case]:
        """Drawn cases that are safe to show, smallest first. A case that never varies is not."""
        if self.is_all_secret(topic):
            return []
        distinct = {case.identity: case for case in self.drawn(topic, stream, count, whole)}
        public = [case for case in distinct.values() if not self.is_hidden(case)]
        return sorted(public, key=lambda case: case.size)

    def is_hidden(self, case: Case) -> bool:
        """A truth may come from a secret file, whichever seed drew it."""
        return case.truth is not None or self.is_graded(case)

    def is_graded(self, case: Case) -> bool:
        return case.identity in self._hidden_identities

    def is_all_secret(self, topic: str) -> bool:
        """Then only the author's examples of it can be shown."""
        graded = self.hidden_cases(self.declared.rules.seed)[topic]
        return self.declared.topics[topic].is_fixed or all(c.truth is not None for c in graded)

    @cached_property
    def _hidden_identities(self) -> set[tuple[str, str]]:
        topics = (self.hidden_cases(seed).values() for seed in self._secret_seeds)
        return {case.identity for cases in chain(*topics) for case in cases}

    @cached_property
    def examples(self) -> list[Example]:
        """The author's, and a few drawn for each topic that has none; smallest first."""
        self._refuse_to_show_secrets()
        examples = list(self._own_examples)
        covered = {example.topic for example in examples}
        for topic in [topic for topic in self.declared.topics if topic not in covered]:
            count = 1 if self.declared.topics[topic].measure else 10
            cases = self.public_cases(topic, "examples", count, whole=True)[:DRAWN_EXAMPLES]
            examples += [Example(f"{topic} {n}", case, topic) for n, case in enumerate(cases, 1)]
        return sorted(examples, key=lambda example: example.case.size)

    def _refuse_to_show_secrets(self) -> None:
        """Even without its truth, such a case would be shown with the reference's answer."""
        graded = [
            c for cases in self.hidden_cases(self.declared.rules.seed).values() for c in cases
        ]
        secret = {case.identity for case in graded if case.truth is not None}
        shown = [one.case for one in self._own_examples] + [one.case for one in self.advisories]
        for case in [*shown, *(case for _, case, _ in self.first_samples)]:
            if case.identity in secret:
                raise UserError(
                    f"{self.files.topics}: {case.brief} is a graded case with a secret answer, "
                    "and showing it would give its answer away. Give students other inputs, such "
                    "as a practice file."
                )

    def with_mistake(self, mistake: str) -> str:
        try:
            return edited(self.reference, self.declared.mistakes[mistake].edits)
        except ValueError as error:
            raise UserError(f"{self.files.topics.parent}: mistake {mistake}: {error}") from None

    def solutions(self, folder: Path) -> Iterator[tuple[str, str]]:
        """The name and whole source of each trial solution kept in `folder`."""
        for path in sorted(folder.glob("*.py")):
            with blaming(path, self.files.course):
                source = completed(self.info.skeleton, path.read_text("utf-8-sig"))
            yield path.stem, source
