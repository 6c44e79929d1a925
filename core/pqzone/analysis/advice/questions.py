"""Parts a verdict into four questions, and ranks verdicts by the answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from pqzone.analysis.advice import findings
from pqzone.analysis.advice.checks import TIME_LIMITS, Applied
from pqzone.analysis.advice.findings import Finding
from pqzone.catalogue.algorithm import Algorithm, Status
from pqzone.model.verdict import Answer, Limit, Outcome, Question, Verdict

# An algorithm with any other status is still under review, or is known to be weak.
SETTLED: tuple[Status, ...] = ("classical", "standardised", "selected")
_BEST_FIRST: tuple[Answer, ...] = ("yes", "unknown", "no")


class Answered(NamedTuple):
    answer: Answer
    because: Finding


def answers(algorithm: Algorithm, limits: Mapping[Limit, Applied]) -> dict[Question, Answered]:
    return {
        "fits": _all_of([limits["tcp-share"], limits["unsendable"], limits["signature-size"]]),
        "fast_enough": _all_of([limits[each] for each in TIME_LIMITS]),
        "deployable": _deployable(algorithm, limits["validators"].finding),
        "secure": Answered(_secure(algorithm), findings.Standing(algorithm)),
    }


def rank_key(verdict: Verdict, algorithm: Algorithm) -> tuple[int, ...]:
    """Sorts the best first. An unknown counts as a no, except that a known weakness is worst."""
    questions = verdict.questions
    return (
        _BEST_FIRST.index(questions.secure),
        not algorithm.iana_number,
        sum(answer != "yes" for _, answer in questions),
        get_args(Outcome).index(verdict.outcome),
    )


def _all_of(limits: Sequence[Applied]) -> Answered:
    """A waived limit is still broken. When all pass, the first one is the one to quote."""
    for each in limits:
        if each.result in ("failed", "waived"):
            return Answered("no", each.finding)
    for each in limits:
        if each.result == "unchecked":
            return Answered("unknown", each.finding)
    return Answered("yes", limits[0].finding)


def _deployable(algorithm: Algorithm, validators: Finding) -> Answered:
    if not algorithm.iana_number and validators != findings.Validators("bogus"):
        return Answered("no", findings.NoNumber(algorithm))
    return Answered("yes" if validators == findings.Validators("secure") else "no", validators)


def _secure(algorithm: Algorithm) -> Answer:
    if algorithm.warning or (algorithm.status == "classical" and not algorithm.sound):
        return "no"
    return "yes" if algorithm.status in SETTLED and algorithm.sound else "unknown"
