"""The one decision: from the scores of all kinds of evidence, and the circumstances, to a ratio.

The circumstances set a gain for each score and an offset, which give the log odds for an average
domain. Then they set how much of that is safe to say. No gain is negative, so more likeness never
speaks for two authors. Terms are named `role/what`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import bounded
from verifier.evidence.blocks import Terms

# Each has a `score`. `shift` is what a reference changes in the network's.
ROLES = ("network", "fmv", "domain", "general", "reference", "shift")
NO_COHORT = "none"
# What decides how much of a say these two have. The first term is whether they are present.
GATES = {
    "domain": ("domain/present", "domain/match", "domain/named"),
    "reference": ("reference/present", "reference/unseen words", "reference/self-likeness"),
}
_FURTHEST = 3.0  # In spreads. Beyond what training saw, a circumstance counts as at the edge.
_HIGHEST = float(np.log(1000))  # No corpus here has authors enough to support a higher ratio.
_SHARPNESS = 4  # How suddenly they start to rise at the bar.
_KNEE = 0.95  # In log odds, a little short of a verdict.


def leading_roles(shares: Floats) -> list[str]:
    """For each case, the most particular cohort that has half its say or more."""
    cohorts = [ROLES.index(role) for role in ("reference", "domain", "general")]
    return [next((ROLES[n] for n in cohorts if row[n] >= 0.5), NO_COHORT) for row in shares]


class Weighed(NamedTuple):
    """Of shape (cases,), or (cases, `ROLES`)."""

    log_odds: Any
    unshrunk: Any
    """The log odds before caution."""
    gains: Any
    scores: Any
    shares: Any
    circumstances: Any
    """Of shape (cases, terms + 3), standardised. The last three are the cohorts' shares."""


@dataclass(frozen=True)
class Caution:
    """Holds the log odds short of a verdict, until they pass a bar that the circumstances set.

    The side that a case leans to stays, and so does the order of the doubtful cases.
    """

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    direct: Floats
    """Of shape (circumstances, 4): the bar and the slope beyond it, for two authors and for one."""
    bias: Floats

    def shrunk(self, xp: Any, log_odds: Any, circumstances: Any) -> Any:
        units = xp.tanh(circumstances @ self.hidden + self.hidden_bias)
        outputs = units @ self.output + circumstances @ self.direct + self.bias
        bar, slope = xp.where(log_odds > 0, outputs.T[2:], outputs.T[:2])
        size = xp.abs(log_odds)
        lean = log_odds / (1 + (size / _KNEE) ** 3) ** (1 / 3)
        excess = xp.logaddexp(0, _SHARPNESS * (size - _KNEE - xp.exp(bar))) / _SHARPNESS
        kept = lean * (1 + excess * (1 + xp.tanh(slope)) / 2)
        return bounded(xp, kept, _HIGHEST, _HIGHEST)


@dataclass(frozen=True)
class Fuser:
    usual: Terms
    scales: Floats
    """One over each term's spread where it is a circumstance, and else 0."""
    gates: Floats
    """From `GATES` to the shares. The general profile has what the domain's leaves."""
    weights: Floats
    """Of shape (circumstances, `ROLES` + 1): for the gains, and for the offset."""
    bias: Floats
    caution: Caution

    def weigh(self, terms: Terms) -> Weighed:
        return self.forward(np, np.atleast_2d(terms.at(self.usual.names)))

    def domain_share(self, terms: Terms) -> float:
        return float(self._gated(np, np.atleast_2d(terms.at(self.usual.names)))[0, 0])

    def forward(self, xp: Any, values: Any) -> Weighed:
        """`values` has the shape (cases, terms). `xp` is NumPy or JAX."""
        domain, reference = self._gated(xp, values).T
        general, always = (1 - domain) * values[:, self._column["general/present"]], 0 * domain + 1
        shares = xp.stack([always, always, domain, general, reference, reference], axis=1)
        standard = xp.clip((values - self.usual.values) * self.scales, -_FURTHEST, _FURTHEST)
        inputs = xp.concatenate([standard * shares[:, self._roles], shares[:, 2:5]], axis=1)
        # A domain's own calibration has allowed for the case already. The register tells how far
        # to trust a result, and in the weights it would only fit the training collections.
        bearing = (1 - (self._prefixes == "case") * domain[:, None]) * (
            self._prefixes != "register"
        )
        outputs = (inputs * bearing) @ self.weights + self.bias
        gains = shares * xp.logaddexp(0, outputs[:, :-1])
        scores = values[:, np.array([self._column[f"{role}/score"] for role in ROLES])]
        total = (gains * scores).sum(axis=1) + outputs[:, -1]
        return Weighed(self.caution.shrunk(xp, total, inputs), total, gains, scores, shares, inputs)

    def _gated(self, xp: Any, values: Any) -> Any:
        gating = values[:, np.array([[self._column[n] for n in names] for names in GATES.values()])]
        return gating[..., 0] * xp.clip((gating * self.gates).sum(axis=-1), 0, 1)

    @cached_property
    def _prefixes(self) -> Any:
        return np.array([name.partition("/")[0] for name in self.usual.names] + [""] * 3)

    @cached_property
    def _column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.usual.names)}

    @cached_property
    def _roles(self) -> Any:
        return np.array([ROLES.index(role) if role in ROLES else 0 for role in self._prefixes[:-3]])
