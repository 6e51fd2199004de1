"""Two separate questions about your own weights: are they short, and did someone choose them?"""

import textwrap
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from helpers.backstage.inputs import as_weights
from helpers.backstage.quadrature.exact import ExactPosterior, exact_posterior
from helpers.bakery.loaves import moments
from helpers.bakery.priors import Priors
from helpers.bakery.trial import GUILTY, check_fit, ratio

THRESHOLD = 10  # the Bayes factor that counts as evidence, in either direction
HOPELESS = 15  # sds: whatever the shape, under 0.5% of draws lie this far from their mean
WIDE = 100  # the priors' scale, in sds of the weights: flat wherever the data could point


def wide_priors(weights: NDArray, k_min: float, k_max: float) -> Priors:
    """One wide prior on the mean and sd of what was handed over, whatever k is.

    No explanation then gains by guessing the mean or the spread, and only the shape counts.
    """
    _, narrowing, _ = moments(0, 1, k_min)  # choosing narrows the sd by this factor
    scale = WIDE * weights.std()
    return Priors(weights.mean(), scale, scale / narrowing, k_min, k_max)


def innocent_views(weights: NDArray) -> list[NDArray]:
    """If nobody chose, either the weights are normal or their logs are, and they lean right."""
    if weights.min() <= 0:
        return [weights]
    # Times the geometric mean, the logs keep the weights' unit: the Jacobian is exactly 1.
    logs = np.log(weights) - np.log(weights).mean()
    return [weights, stats.gmean(weights) * (1 + logs)]


def fits(posterior: ExactPosterior) -> bool:
    """Whether a model passes its predictive check. Only a close call needs the whole of it."""
    glance = check_fit(posterior, rng=0, replications=100)
    if not glance.failures(alarm=0.05):
        return True
    distance = (glance.observed - glance.replicated.mean()).abs() / glance.replicated.std()
    return bool(distance.max() < HOPELESS) and not check_fit(posterior, rng=0).failures()


class Inspection:
    """What `inspect_weights` found. Print it for the answers in words."""

    def __init__(self, weights: ArrayLike, label: float) -> None:
        if not 0 < label < np.inf:
            raise ValueError(f"The label is a positive weight, in the weights' unit, not {label}.")
        self.weights, self.label = as_weights(weights), label

        # Under a wide prior, the posterior of a mean is Student's t.
        mean = stats.t(self.weights.size - 1, self.weights.mean(), stats.sem(self.weights))
        self.prob_short = float(mean.cdf(label))
        self.mean_interval = tuple(map(float, mean.interval(0.95)))

        def log_evidence(values: NDArray, k: float) -> float:
            return exact_posterior(values, wide_priors(self.weights, k, k)).log_evidence

        whole_k = np.arange(GUILTY.k_min, GUILTY.k_max + 1)
        chosen = [log_evidence(self.weights, k) for k in whole_k]
        innocent = [log_evidence(view, 1) for view in innocent_views(self.weights)]
        log_chosen = special.logsumexp(chosen) - np.log(whole_k.size)
        log_innocent = special.logsumexp(innocent) - np.log(2)
        self.bayes_factor = ratio(log_chosen, log_innocent)

    @cached_property
    def verdict(self) -> str | None:
        """One of "chosen", "not chosen" and "undecided", or None if no explanation fits."""
        explanations = [(view, 1.0, 1.0) for view in innocent_views(self.weights)]
        explanations.append((self.weights, GUILTY.k_min, GUILTY.k_max))
        if self.bayes_factor > 1:  # one fit is enough, so check the likeliest first
            explanations.reverse()
        if not any(fits(exact_posterior(view, wide_priors(view, *k))) for view, *k in explanations):
            return None
        if self.bayes_factor > THRESHOLD:
            return "chosen"
        return "not chosen" if self.bayes_factor < 1 / THRESHOLD else "undecided"

    def __repr__(self) -> str:
        answers = {
            "Is the mean short of the label?": self._on_the_mean(),
            "Is there evidence of choosing?": self._on_choosing(),
            "What can this not rule out?": "Mixed batches, drift over time, or light items "
            "thrown away can all imitate choosing. Choosing on some days only can go unseen.",
        }
        return "\n".join(
            f"{question}\n{textwrap.fill(answer, 74, initial_indent='  ', subsequent_indent='  ')}"
            for question, answer in answers.items()
        )

    def _on_the_mean(self) -> str:
        low, high = self.mean_interval
        places = max(0, 1 - int(np.floor(np.log10(high - low))))
        facts = f"The label says {self.label:g}, and the mean lies between {low:.{places}f} "
        facts += f"and {high:.{places}f} with probability 95%."
        if not 1 / 5 < self.weights.mean() / self.label < 5:
            return f"{facts} They seem to be in different units: give both in the same one."
        answer = "Yes." if high < self.label else "No." if low > self.label else "Not clearly."
        return f"{answer} {facts}"

    def _on_choosing(self) -> str:
        factor = f"The Bayes factor for choosing is {self.bayes_factor:.3g}"
        return {
            "chosen": f"Yes. {factor}, above {THRESHOLD}. The weights lean right, and not in the "
            "way that naturally uneven things do.",
            "not chosen": f"No. {factor}, which suggests that nobody chose.",
            "undecided": f"Not enough. {factor}, and it would take {THRESHOLD}. That is no proof "
            "of innocence: choosing can take thousands of weights to show.",
            None: f"No verdict. {factor}, but neither a normal, a lognormal nor the heaviest of "
            "several fits the shape of these weights. Plot them.",
        }[self.verdict]


def inspect_weights(weights: ArrayLike, label: float) -> Inspection:
    """Compare weights with their `label`, in any one unit, and look for signs of choosing."""
    return Inspection(weights, label)
