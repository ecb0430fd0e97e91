"""All that a lab's author imports. docs/authoring.md shows it in use."""

from leafgrade.authoring.case import Case
from leafgrade.authoring.draw import Draw
from leafgrade.authoring.evidence import Evidence
from leafgrade.authoring.lab import Lab
from leafgrade.authoring.signs import raises, runs_out_of_time
from leafgrade.runtime.measures import accuracy

__all__ = ["Case", "Draw", "Evidence", "Lab", "accuracy", "raises", "runs_out_of_time"]
