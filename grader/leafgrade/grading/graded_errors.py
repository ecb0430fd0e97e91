"""Accounts for errors that only graded cases raise. No word of such an error is passed on."""

from collections.abc import Mapping

from msgspec.structs import replace

from leafgrade.grading.examples import Diagnosis
from leafgrade.grading.ruff_findings import undefined_name
from leafgrade.model import Crash, FailingExample, Symptom
from leafgrade.runtime.student_code import StudentCode


def with_graded_errors(
    diagnosis: Diagnosis, outcomes: Mapping[str, Crash | None], code: StudentCode
) -> tuple[Symptom, ...]:
    """Its symptoms. A topic joins one that shows its error, or gets a name that is undefined."""
    told = {topic for cause in diagnosis.causes for topic in cause.topics}
    told.update(topic for symptom in diagnosis.symptoms for topic in symptom.topics)
    untold = {topic: crash for topic, crash in outcomes.items() if crash and topic not in told}
    symptoms = []
    for symptom in diagnosis.symptoms:
        seen = symptom.example.crash
        same = [topic for topic, crash in untold.items() if seen and crash.kind == seen.kind]
        untold = {topic: crash for topic, crash in untold.items() if topic not in same}
        symptoms.append(replace(symptom, topics=(*symptom.topics, *same)))
    topics = tuple(t for t, crash in untold.items() if crash.message.startswith("NameError"))
    if topics and (found := undefined_name(code)):
        example = FailingExample("A name that is defined nowhere", "", crash=found)
        symptoms.append(Symptom(topics, example))
    return tuple(symptoms)
