"""What every peer's tests do: the `tensor` lab's graded cases, with answers worked out ahead."""

import importlib.util
import os
import pickle

import numpy as np
from probes import graph

with open(os.path.join(os.path.dirname(__file__), "cases.pickle"), "rb") as file:
    TOPICS = pickle.load(file)


def load(path):
    spec = importlib.util.spec_from_file_location("submission", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check(student, topic):
    """Stops at the first wrong case, and uses the quickest comparison that numpy has."""
    for inputs, expected in TOPICS[topic]:
        for name, got in graph(student, **inputs).items():
            assert np.shape(got) == expected[name].shape
            assert abs(got - expected[name]).max() <= 0.015
