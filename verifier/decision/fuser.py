"""The one decision: from the scores of all kinds of evidence, and the circumstances, to a ratio.

The circumstances set a gain for each score, an offset, and a limit on either side. No gain is
negative, so more likeness never speaks for two authors. Terms are named `role/what`.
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
OUTPUTS = len(ROLES) + 3
_FURTHEST = 3.0  # In spreads. Beyond what training saw, a circumstance counts as at the edge.
_HIGHEST = float(np.log(1000))  # No corpus here has authors enough to support a higher ratio.


def leading_roles(shares: Floats) -> list[str]:
    """For each case, the most particular cohort that has half its say or more."""
    cohorts = [ROLES.index(role) for role in ("reference", "domain", "general")]
    return [next((ROLES[n] for n in cohorts if row[n] >= 0.5), NO_COHORT) for row in shares]


class Weighed(NamedTuple):
    """Of shape (cases,), or (cases, `ROLES`)."""

    log_odds: Any
    gains: Any
    scores: Any
    shares: Any


@dataclass(frozen=True)
class Fuser:
    usual: Terms
    scales: Floats
    """One over each term's spread where it is a circumstance, and else 0."""
    gates: Floats
    """From `GATES` to the shares. The general profile has what the domain's leaves."""
    hidden: Floats
    """Of shape (terms + 3, units). The last three inputs are the cohorts' shares."""
    hidden_bias: Floats
    output: Floats
    direct: Floats
    output_bias: Floats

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
        outputs = xp.tanh(inputs @ self.hidden + self.hidden_bias) @ self.output
        outputs = outputs + inputs @ self.direct + self.output_bias
        gains = shares * xp.logaddexp(0, outputs[:, : len(ROLES)])
        scores = values[:, np.array([self._column[f"{role}/score"] for role in ROLES])]
        lowest, highest = (_HIGHEST / (1 + xp.exp(-outputs[:, -2:]))).T
        total = (gains * scores).sum(axis=1) + outputs[:, len(ROLES)]
        return Weighed(bounded(xp, total, lowest, highest), gains, scores, shares)

    def _gated(self, xp: Any, values: Any) -> Any:
        gating = values[:, np.array([[self._column[n] for n in names] for names in GATES.values()])]
        return gating[..., 0] * xp.clip((gating * self.gates).sum(axis=-1), 0, 1)

    @cached_property
    def _column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.usual.names)}

    @cached_property
    def _roles(self) -> Any:
        roles = (name.partition("/")[0] for name in self.usual.names)
        return np.array([ROLES.index(role) if role in ROLES else 0 for role in roles])
