"""The checks that data must pass before they are analysed."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from helpers.bakery.priors import Priors

MIN_LOAVES, MAX_LOAVES = 5, 1_000_000


def plain_array(values: ArrayLike) -> NDArray:
    """The values as an array, less those that are masked."""
    if not np.ma.is_masked(values):
        return np.asarray(values)
    if np.squeeze(values).ndim > 1:
        raise ValueError("Masked values can be left out of one list, but not out of a table.")
    return np.ma.compressed(values)


def as_weights(weights: ArrayLike) -> NDArray:
    """The weights as floats of our own, or the reason why they cannot be analysed."""
    weights = plain_array(weights).astype(float)  # a copy, which later edits cannot reach
    weights = weights.ravel() if weights.shape[1:] == (1,) else weights
    if weights.ndim != 1:
        raise ValueError(f"Expected one list of weights, not an array of shape {weights.shape}.")
    if not MIN_LOAVES <= weights.size <= MAX_LOAVES:
        raise ValueError(
            f"Too {'few' if weights.size < MIN_LOAVES else 'many'} weights: got {weights.size:,}, "
            f"and the analysis needs at least {MIN_LOAVES} and at most {MAX_LOAVES:,}."
        )
    if (bad := np.flatnonzero(~np.isfinite(weights))).size:
        raise ValueError(f"Weight {bad[0] + 1} is {weights[bad[0]]}: NaN and infinity won't do.")
    if np.ptp(weights) <= 1e-9 * np.abs(weights).max():
        raise ValueError(f"The weights are constant (all {weights[0]:g}), so sigma would be 0.")
    return weights


def check_weights(weights: ArrayLike, priors: "Priors") -> NDArray:
    """Like `as_weights`, and refuse weights that seem to be in another unit than the priors."""
    weights = as_weights(weights)
    if conflict := _conflict(weights, priors):
        raise ValueError(
            f"The priors rule out these weights: {conflict}, but the priors put mu near "
            f"{priors.mu_mean:g} ± {priors.mu_sd:g} and sigma on a scale of "
            f"{priors.sigma_scale:g}. Are they in one unit, say grams and not kilograms? "
            "Correct the weights, or pass Priors(...) that suit them."
        )
    return weights


def _conflict(weights: NDArray, priors: "Priors") -> str | None:
    """Name what would take a miracle under the priors: about six sds, or more."""
    mean, sd = weights.mean(), weights.std()
    room = 6 * priors.mu_sd
    if abs(mean - priors.mu_mean) > room + 4 * max(sd, priors.sigma_scale):
        return f"their mean is {mean:g}"
    furthest = np.abs(weights - priors.mu_mean).argmax()
    if abs(weights[furthest] - priors.mu_mean) > room + 24 * priors.sigma_scale:
        return f"weight {furthest + 1} is {weights[furthest]:g}"
    if sd > 6 * priors.sigma_scale:
        return f"their sd is {sd:g}"
    return None
