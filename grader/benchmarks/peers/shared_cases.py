"""What every peer's tests do: a lab's graded cases, with answers worked out ahead.

They run and compare a case with leafgrade's own code, and have its time limit for a topic.
"""

import importlib.util
import os
import pickle
import signal

import probes

from leafgrade.runtime.calls import observe
from leafgrade.runtime.marking import Marking

with open(os.path.join(os.path.dirname(__file__), "cases.pickle"), "rb") as file:
    TOPICS, TOLERANCE, CPU_SECONDS = pickle.load(file)


def out_of_time(*_):
    raise TimeoutError


signal.signal(signal.SIGPROF, out_of_time)


def load(path):
    spec = importlib.util.spec_from_file_location("submission", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check(student, topic):
    """Stops at the first wrong case."""
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        for call, inputs, expected in TOPICS[topic]:
            got = observe(call, student, probes, inputs)
            assert Marking(probes, call.name, inputs, TOLERANCE, None).is_right(got, expected)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
