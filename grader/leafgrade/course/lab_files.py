"""Where a lab's files lie in a course folder."""

from pathlib import Path

from leafgrade.runtime.data_files import DATA_FOLDER


class LabFiles:
    def __init__(self, course: Path, name: str) -> None:
        self.course = course
        self.name = name
        self.reference = course / "reference" / f"{name}.py"
        self.skeleton = course / "skeleton" / f"{name}.py"
        self.probes = course / "sample_tests" / name / "probes.py"
        self.sample_cases = course / "sample_tests" / name / "cases.json"
        self.data = course / "sample_tests" / name / DATA_FOLDER
        self.topics = course / "hidden_tests" / name / "topics.py"
        self.right_solutions = course / "hidden_tests" / name / "right"
        self.wrong_solutions = course / "hidden_tests" / name / "wrong"
        self.handout = course / "docs" / "labs" / f"{name}.md"
        self.pictures = course / "docs" / "labs" / name
