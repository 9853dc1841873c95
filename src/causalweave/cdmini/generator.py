"""The paper's generator and its Algorithm 1, in JAX. Eq. (7) is `_noise` mixed by inv(I - W); Eq. (8) is `loss`.

The kernel is Gaussian, and its features are exp(i t'x) at random frequencies t. Noise terms are independent, so a
feature's mean over the generated data is a product with one factor for each term. That pairs every draw of one
term with every draw of the others, at the cost of a single minibatch.
"""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array

from causalweave.cdmini.model import WEIGHT_PRECISION

DRAWS, REACH = 16, 4.0  # a minibatch of the Gaussian input: evenly spaced over ±REACH, weighted by its density
WEIGHT_PACE = 0.1
NETWORK_DECAY = 1.0  # pulls the noise that the data hardly show towards a Gaussian


class Target(NamedTuple):
    """What the generator has to match: M data sets, F frequencies and D variables."""

    frequencies: Any  # (M, F, D), zero where unmeasured
    embedding: Any  # (M, F), complex: each feature's mean over the rows
    worth: Any  # (M,): turns a squared MMD into units of log likelihood
    active: Any  # (M, D, D), as in the `Model`
    precision: Any  # (M + 1, D): of the log variances


class Parameters(NamedTuple):
    weights: Any  # (D, D)
    log_variances: Any  # (M + 1, D), as in a `Fit`
    network: Any  # (3, 1 or M, D, width): the hidden layer's slopes and offsets, and the output weights


def _noise(network: Array, offset: Array) -> tuple[Array, Array]:
    """A minibatch of each noise term, (1 or M, D, DRAWS), at zero mean and unit variance, and the draws' shares."""
    inputs = REACH * (2 * (jnp.arange(DRAWS) + offset) / DRAWS - 1)
    shares = jax.nn.softmax(-(inputs**2) / 2)
    slopes, offsets, outputs = network[..., None]
    noise = inputs + (outputs * jax.nn.softplus(slopes * inputs + offsets)).sum(axis=-2)
    noise -= (noise @ shares)[..., None]
    return noise * jax.lax.rsqrt(noise**2 @ shares)[..., None], shares


@jax.jit
def loss(parameters: Parameters, target: Target, offset: Array) -> Array:
    """The data sets' squared MMDs and the weak priors. The edges' cost is the caller's to add."""
    weights, log_variances, network = parameters
    total = jnp.linalg.inv(jnp.eye(len(weights)) - weights * target.active)
    deviations = jnp.exp((log_variances[:-1] + log_variances[-1]) / 2)
    noise, shares = _noise(network, offset)
    phases = ((target.frequencies @ total.mT) * deviations[:, None])[..., None] * noise[:, None]
    generated = jax.lax.complex(jnp.cos(phases) @ shares, jnp.sin(phases) @ shares).prod(axis=-1)
    gap = generated - target.embedding
    priors = (
        WEIGHT_PRECISION * (weights**2).sum()
        + (target.precision * log_variances**2).sum()
        + NETWORK_DECAY * (network[2] ** 2).sum()
    )
    return target.worth @ (gap.real**2 + gap.imag**2).mean(axis=1) + priors / 2


OPTIMISER = optax.scale_by_adam(b1=0.8, b2=0.99)


@partial(jax.jit, static_argnames="batch")
def train(
    parameters: Parameters,
    state: Any,
    target: Target,
    pace: Parameters,
    schedule: Array,
    count: int,
    batch: int,
) -> tuple[Parameters, Any]:
    """Run the first `count` steps of a schedule, whose rows are (learning rate, two uniform numbers).

    pace: each parameter's share of the learning rate; 0 holds it fixed.
    """

    def step(index: Array, carried: tuple[Parameters, Any]) -> tuple[Parameters, Any]:
        parameters, state = carried
        rate, offset, place = schedule[index]
        first = (place * (target.frequencies.shape[1] // batch)).astype(int) * batch
        minibatch = target._replace(
            frequencies=jax.lax.dynamic_slice_in_dim(target.frequencies, first, batch, axis=1),
            embedding=jax.lax.dynamic_slice_in_dim(target.embedding, first, batch, axis=1),
        )
        updates, state = OPTIMISER.update(jax.grad(loss)(parameters, minibatch, offset), state)
        return jax.tree.map(
            lambda old, share, update: old - rate * share * update, parameters, pace, updates
        ), state

    return jax.lax.fori_loop(0, count, step, (parameters, state))
