"""Which lab files answer, where the command does not say."""

from collections import Counter
from collections.abc import Iterable

from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.runtime.which_lab import evident_lab


def usual_lab(course: Course) -> LoadedLab:
    """The default one. A course that has none starts from its first."""
    return course.lab(course.default_lab() or course.lab_names()[0])


def lab_of_files(course: Course, usual: LoadedLab, files: Iterable[tuple[str, bytes]]) -> LoadedLab:
    """The lab that most of the files (names and bytes) evidently answer, or else the default."""
    names, default = course.lab_names(), course.default_lab()
    votes: Counter[str] = Counter()
    named_for_their_lab: Counter[str] = Counter()
    for file_name, source in files:
        if (name := evident_lab(source, usual.parts_by_lab, usual.info.name)) and name in names:
            votes[name] += 1
            named_for_their_lab[name] += file_name == f"{name}.py"
    labs = {name: usual if name == usual.info.name else course.lab(name) for name in votes}
    # Beside a solution, students often hand in the earlier labs that it imports.
    importers = Counter(given for name in votes.elements() for given in labs[name].declared.given)
    for name in labs:
        votes[name] -= min(named_for_their_lab[name], importers[name])
    for name, count in votes.most_common(1):
        if 2 * count > votes.total():
            if name != default:
                print(f"The code is that of the lab {name}, so that lab's tests are used.")
            return labs[name]
    if not default or (votes and not votes[default]):
        raise UserError(
            "It is not evident which lab the files answer, so nothing was graded. "
            f"Choose with --lab from: {', '.join(names)}."
        )
    return usual
