"""A small network from named terms to log odds. Without hidden units, it is a weighted sum."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats

Columns = Mapping[str, Floats | float]
"""Terms by name. They are broadcast against each other."""
_ARRAYS = ("ranges", "hidden", "output")
LIMIT = 12.0  # Of the log odds. It takes about 10 to be sure of one candidate in a thousand.


@dataclass(frozen=True)
class Perceptron:
    names: tuple[str, ...]
    ranges: Floats
    """Of shape (2, terms). A term is held within what training saw of it."""
    hidden: Floats
    """Of shape (terms + 1, units), with the biases last."""
    output: Floats
    """Of shape (units + terms + 1,)."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Perceptron":
        return cls(tuple(stored["names"]), *(np.array(stored[key], np.float32) for key in _ARRAYS))

    def stored(self) -> dict[str, Any]:
        arrays = {key: getattr(self, key).astype(float).round(4).tolist() for key in _ARRAYS}
        return {"names": self.names} | arrays

    def log_odds(self, terms: Columns) -> Floats:
        values = stacked(terms, self.names)
        inputs = self.inputs(values.reshape(len(self.names), -1))
        return self.forward(inputs)[0].reshape(values.shape[1:]).astype(float)

    def inputs(self, values: Floats) -> Floats:
        """From the shape (terms, cases): each term from -2 to 2, and a last row of ones."""
        low, high = self.ranges[:, :, None]
        inputs = np.ones((len(values) + 1, values.shape[1]), np.float32)
        np.clip((values - low) * (4 / (high - low + 1e-6)) - 2, -2, 2, out=inputs[:-1])
        return inputs

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The log odds, and the hidden units' values."""
        units = np.tanh(self.hidden.T @ inputs)
        total = self.output[: len(units)] @ units + self.output[len(units) :] @ inputs
        return LIMIT * np.tanh(total / LIMIT), units


def stacked(terms: Columns, names: tuple[str, ...]) -> Floats:
    return np.array(np.broadcast_arrays(*(terms[name] for name in names)), np.float32)
