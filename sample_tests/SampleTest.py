"""In a checkout: `python SampleTest.py --SRN <id>` tests <id>.py against its lab's sample cases.

Students get a self-contained copy from `leafgrade handout`.
"""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "grader"))

from leafgrade.sample_test.lab_parts import LabParts  # noqa: E402
from leafgrade.sample_test.main import check_file  # noqa: E402

check_file(
    [
        LabParts(
            cases.read_text("utf-8"),
            cases.with_name("probes.py").read_text("utf-8"),
            str(cases.parent),
        )
        for cases in sorted(HERE.glob("*/cases.json"))
    ]
)
