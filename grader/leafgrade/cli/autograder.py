"""What the Gradescope zip's scripts run: `python -m leafgrade.cli.autograder ROOT load|grade`.

Any exception leaves in place the "not graded" result that run_autograder wrote.
"""

import sys
from pathlib import Path

import msgspec

from leafgrade.api.autograder import Autograder
from leafgrade.gradebook.outputs import write_atomically

if __name__ == "__main__":
    root, step = Path(sys.argv[1]), sys.argv[2]
    autograder = Autograder(root)
    if step == "grade":
        write_atomically(root / "results/results.json", msgspec.json.encode(autograder.results()))
