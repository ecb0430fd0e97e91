"""The items behind `pytest hidden_tests --submission FILE`: the same sandbox, the same rules."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from leafgrade.api.explain import explain_topics
from leafgrade.course.course import Course
from leafgrade.errors import UserError
from leafgrade.reports.feedback import topic_failure
from leafgrade.sandbox.choice import SandboxChoice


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
        options = self.config.option
        try:
            lab = Course(self.path.parents[2]).lab(self.path.parent.name)
            path = self.config.invocation_params.dir / options.submission
            choice = SandboxChoice.from_options(options.sandbox, options.unconfined)
            explanation = explain_topics(path, lab, choice)
        except UserError as error:
            raise self.CollectError(str(error)) from None
        for topic in lab.info.topics:
            failure = topic_failure(explanation, topic)
            yield TopicItem.from_parent(self, name=topic.id, title=topic.title, failure=failure)


class TopicItem(pytest.Item):
    def __init__(self, *, title: str, failure: str, **options: Any) -> None:
        super().__init__(**options)
        self._title, self._failure = title, failure

    def runtest(self) -> None:
        if self._failure:
            pytest.fail(self._failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self._title
