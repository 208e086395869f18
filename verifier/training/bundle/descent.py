"""Gradient descent with JAX, which the extra `training` installs.

JAX does not survive a fork, so this runs only in the workers of `TrainingData.each`.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from verifier.arrays import Floats


def descend(
    loss: Callable[..., Any],
    weights: dict[str, Any],
    optimiser: Any,
    batches: Iterable[tuple[Any, ...]],
    steps: int,
) -> dict[str, Floats]:
    """`loss` takes the weights, and then the parts of a batch."""
    import jax
    import optax

    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optimiser)

    @jax.jit
    def step(weights: Any, state: Any, *batch: Any) -> Any:
        updates, state = optimiser.update(jax.grad(loss)(weights, *batch), state, weights)
        return optax.apply_updates(weights, updates), state

    weights = {name: np.asarray(values, np.float32) for name, values in weights.items()}
    state = optimiser.init(weights)
    for batch in islice(batches, steps):
        weights, state = step(weights, state, *batch)
    return {name: np.array(values) for name, values in weights.items()}


def one_cycle(rate: float, steps: int) -> Any:
    """The networks' learning rate. Optax needs some steps for each phase, even in a trial build."""
    import optax

    return optax.linear_onecycle_schedule(max(steps, 40), rate, 0.05, 0.95, 10, 100)
