"""python with_gradescope_utils.py SUBMISSION RESULTS.json"""

import sys
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from shared_cases import TOPICS, check, load


class Lab(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.student = load(sys.argv[1])


for topic in TOPICS:
    setattr(Lab, f"test_{topic}", weight(1)(lambda self, topic=topic: check(self.student, topic)))

if len(sys.argv) == 1:
    sys.exit()  # the benchmark times the start-up alone too

with open(sys.argv[2], "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.loadTestsFromTestCase(Lab))
