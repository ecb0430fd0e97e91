"""The items behind `pytest hidden_tests --submission FILE`: the same sandbox, the same judge."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from leafgrade.course.course import Course
from leafgrade.errors import UserError
from leafgrade.intake.one_file import read_one
from leafgrade.judge.examiner import Examiner
from leafgrade.judge.runner import Runner
from leafgrade.model import VERDICT_WORDS, TopicInfo
from leafgrade.reports.feedback import example_text
from leafgrade.reports.text import safe
from leafgrade.sandbox.confinement import choose


def collect_lab(topics: Path, parent: pytest.Collector) -> pytest.Collector | None:
    options, course = parent.config.option, Course(topics.parents[2])
    if not options.submission:
        raise pytest.UsageError("Name the file to test with --submission FILE.")
    named = [Path(arg).name for arg in parent.config.args if Path(arg).name in course.lab_names()]
    try:
        wanted = course.lab_name(options.lab or next(iter(named), None))
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    return LabTopics.from_parent(parent, path=topics) if topics.parent.name == wanted else None


class LabTopics(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.lab = Course(self.path.parents[2]).lab(self.path.parent.name)
            self.source = read_one(
                self.config.invocation_params.dir / self.config.option.submission
            )
            self.confinement = choose(self.config.option.unconfined)
            if other := self.lab.other_lab_of(self.source):
                raise UserError(f"The file answers the lab {other}. Add --lab {other}.")
        except UserError as error:
            raise self.CollectError(str(error)) from None
        for topic in self.lab.info.topics:
            yield TopicItem.from_parent(self, name=topic.id, topic=topic, topics=self)

    def setup(self) -> None:
        self.runner = Runner(self.lab, self.lab.info.rules, self.confinement)
        self.addfinalizer(self.runner.__exit__)
        self.examiner = Examiner(self.runner)
        self.result = self.examiner.result(self.runner, self.source)


class TopicItem(pytest.Item):
    def __init__(self, *, topic: TopicInfo, topics: LabTopics, **options: Any) -> None:
        super().__init__(**options)
        self._topic = topic
        self._topics = topics

    def runtest(self) -> None:
        run, topic = self._topics, self._topic
        if run.result.version_needed and run.result.verdicts.get(topic.id) != "passed":
            pytest.fail(safe(f"needs review: {run.result.version_needed}"), pytrace=False)
        if failure := run.result.load_failure:
            pytest.fail(safe(f"did not load: {failure.located}"), pytrace=False)
        if topic.id in run.result.lost:
            case = run.examiner.graded_failure(run.runner, run.source, topic.id)
            words = f"{VERDICT_WORDS[run.result.verdicts[topic.id]]}. {topic.rule}"
            pytest.fail(
                f"{words}\n\n{example_text(case, run.source) if case else ''}", pytrace=False
            )

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self._topic.title
