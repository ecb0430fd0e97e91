"""SUBMISSION=FILE pytest with_pytest.py"""

import os

import pytest
from shared_cases import TOPICS, check, load


@pytest.fixture(scope="module")
def student():
    return load(os.environ["SUBMISSION"])


@pytest.mark.parametrize("topic", TOPICS)
def test_topic(student, topic):
    check(student, topic)
