"""Grades real submissions on several seeds, to find the marks that are a matter of luck."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from leafgrade.audit.check import Check
from leafgrade.audit.failing_cases import failing_input
from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import best_figures, last_outcomes, run_tries
from leafgrade.runtime.student_code import StudentCode

SEEDS = 8
MOST_STOPS = 2  # a topic that hits a limit on each of the first seeds is not run on the others

Shares = dict[int, dict[str, float]]  # of the points, by seed and then by topic


class Luck(NamedTuple):
    sentence: str
    is_only_in_figures: bool  # near a step of a measure, that cannot be helped


def real_files(pool: Pool, files: Mapping[str, StudentCode]) -> Check:
    lab = pool.first.lab
    by_seed = {
        seed: {t: CaseSet(pool.first, c, graded=True) for t, c in lab.hidden_cases(seed).items()}
        for seed in range(lab.info.rules.seed, lab.info.rules.seed + SEEDS)
    }
    answer(pool.first, [cases for topics in by_seed.values() for cases in topics.values()])

    def look_at(runner: Runner, name: str) -> tuple[Shares, Luck | None]:
        shares = _shares(runner, files[name], by_seed)
        return shares, _luck(runner, files[name], by_seed, shares)

    found = dict(sorted(pool.each(look_at, files)))
    lucky = {name: luck for name, (_, luck) in found.items() if luck}
    first = [shares[lab.info.rules.seed] for shares, _ in found.values()]
    passes = Counter(topic for shares in first for topic, share in shares.items() if share == 1)
    return Check(
        f"real files ({len(files):,}) get the same marks on {SEEDS} seeds",
        [f"{name} {it.sentence}" for name, it in lucky.items() if not it.is_only_in_figures],
        [f"{name} {it.sentence}" for name, it in lucky.items() if it.is_only_in_figures]
        + [f"no real file passes topic {t}" for t in lab.declared.topics if not passes[t]],
        [f"passed by {passes[topic]:,}: {topic}" for topic in lab.declared.topics],
    )


def _shares(runner: Runner, code: StudentCode, by_seed: dict[int, dict[str, CaseSet]]) -> Shares:
    shares: Shares = {}
    stops: Counter[str] = Counter()
    for seed, topics in by_seed.items():
        hopeless = {t for t in topics if stops[t] == MOST_STOPS and not _best(shares, t)}
        made = run_tries(runner, code, {t: topics[t] for t in topics if t not in hopeless})
        crashes = last_outcomes(made)
        stops.update(t for t, it in crashes.items() if it and it.verdict not in ("wrong", "error"))
        shares[seed] = {t: float(t in crashes and not crashes[t]) for t in topics}
        shares[seed].update((topic, it.share) for topic, it in best_figures(made).items())
    return shares


def _luck(
    runner: Runner, code: StudentCode, by_seed: dict[int, dict[str, CaseSet]], shares: Shares
) -> Luck | None:
    topics = runner.lab.declared.topics
    changing = [topic for topic in topics if len({own[topic] for own in shares.values()}) > 1]
    if not changing:
        return None
    marks = [sum(topics[t].info.points * own[t] for t in topics) for own in shares.values()]
    topic = min(changing, key=lambda name: bool(topics[name].measure))
    worst = min(shares, key=lambda seed: shares[seed][topic])
    return Luck(
        f"gets {', '.join(f'{mark:g}' for mark in marks)}, by {' and '.join(changing)}. "
        f"On seed {worst}, {failing_input(runner, code, by_seed[worst][topic])}",
        bool(topics[topic].measure),
    )


def _best(shares: Shares, topic: str) -> float:
    return max(own[topic] for own in shares.values())
