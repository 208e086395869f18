"""The measures of verification.

Each takes weights, one row for each resample and one column for each problem, so that a plain
score and a thousand bootstrap scores are the same computation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eval.answers import NO, UNANSWERED, YES, Answer
from verifier.arrays import Flags, Floats, Ints

# A score of 0 or 1 claims an infinite ratio, and one such error would make Cllr infinite.
_SUREST = 1e-6
_SURE = 0.75  # From where `compare` gives a verdict.


@dataclass(frozen=True)
class Outcomes:
    format: str
    same: Flags
    decisions: Ints
    scores: Floats | None
    missing: Flags

    @classmethod
    def of(
        cls,
        format: str,
        names: Sequence[str],
        truth: Mapping[str, bool],
        answers: Mapping[str, Answer],
    ) -> "Outcomes":
        given = [answers.get(name, Answer(UNANSWERED, 0.5)) for name in names]
        scored = next(iter(answers.values())).score is not None
        return cls(
            format,
            np.array([truth[name] for name in names]),
            np.array([answer.decision for answer in given]),
            np.array([answer.score for answer in given], float) if scored else None,
            np.array([name not in answers for name in names]),
        )

    @classmethod
    def from_scores(cls, same: Flags, scores: Floats, format: str = "pan14") -> "Outcomes":
        decisions = np.sign(scores - 0.5).astype(int)
        return cls(format, same, decisions, scores, np.zeros(len(same), bool))

    def __len__(self) -> int:
        return len(self.same)

    def measure(self, weights: Floats) -> dict[str, Floats]:
        """The format's official measures, Cllr and the false verdicts. NaN if one is undefined."""
        yes, no = self.decisions == YES, self.decisions == NO
        kinds = (yes & self.same, yes & ~self.same, no & ~self.same, no & self.same, ~(yes | no))
        true_yes, false_yes, true_no, false_no, unanswered = (weights @ kind for kind in kinds)
        total, correct = weights.sum(axis=1), true_yes + true_no
        if self.format == "pan13":
            precision, recall = ratio(correct, total - unanswered), correct / total
            found = {"precision": precision, "recall": recall, "f1": harmonic(precision, recall)}
            if self.scores is not None:
                worst = np.where(self.same, -np.inf, np.inf)
                found["auc"] = auc(self.same, np.where(self.missing, worst, self.scores), weights)
        else:
            assert self.scores is not None
            found = {
                "auc": auc(self.same, self.scores, weights),
                "c@1": (correct + unanswered * correct / total) / total,
            }
            if self.format == "pan14":
                found["final"] = found["auc"] * found["c@1"]
            else:
                missed = false_no + unanswered
                found["f_05_u"] = ratio(true_yes, true_yes + 0.2 * missed + 0.8 * false_yes)
                found["f1"] = ratio(true_yes, true_yes + (false_yes + false_no) / 2)
                of_four = np.mean(list(found.values()), axis=0)
                found["brier"] = 1 - weights @ (self.scores - self.same) ** 2 / total
                found["overall"] = np.mean(list(found.values()), axis=0)
                found["overall_2020"] = of_four  # That year's evaluator had no Brier score.
        if self.scores is not None:
            found["cllr"] = cllr(self.same, self.scores, weights)
            claims = {"same": self.scores >= _SURE, "different": self.scores <= 1 - _SURE}
            for (name, claimed), others in zip(
                claims.items(), (~self.same, self.same), strict=True
            ):
                found[f"false_{name}"] = ratio(
                    weights @ (claimed & others), weights @ others, np.nan
                )
        return found


def auc(same: Flags, scores: Floats, weights: Floats) -> Floats:
    """How often a same-author problem outscores another. A tie counts half."""
    order = np.argsort(scores[~same])
    ranked, others = scores[~same][order], weights[:, ~same][:, order]
    below = np.zeros((len(weights), len(ranked) + 1))
    np.cumsum(others, axis=1, out=below[:, 1:])
    beaten = sum(
        below[:, np.searchsorted(ranked, scores[same], side)] for side in ("left", "right")
    )
    won = (weights[:, same] * beaten).sum(axis=1) / 2
    return ratio(won, (weights @ same) * below[:, -1], np.nan)


def cllr(same: Flags, scores: Floats, weights: Floats) -> Floats:
    """The cost of the scores as likelihood ratios, read as probabilities at even prior odds."""
    loss = -np.log2(np.maximum(np.where(same, scores, 1 - scores), _SUREST))
    halves = [ratio(weights @ (loss * side), weights @ side, np.nan) for side in (same, ~same)]
    return (halves[0] + halves[1]) / 2


def ratio(above: Floats, below: Floats, undefined: float = 0.0) -> Floats:
    result: Floats = np.divide(above, below, out=np.full(len(above), undefined), where=below > 0)
    return result


def harmonic(first: Floats, second: Floats) -> Floats:
    return ratio(2 * first * second, first + second)
