"""Poincaré's bakery: each loaf handed over is the heaviest of k."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.backstage.quadrature.exact import ExactPosterior, exact_posterior
from helpers.backstage.reading.weights import read_weights
from helpers.bakery.inspection import inspect_weights
from helpers.bakery.loaves import density, moments, published_year, quantile, simulate
from helpers.bakery.priors import Priors
from helpers.bakery.trial import GUILTY, HONEST, bayes_factor, check_fit

if TYPE_CHECKING:
    from helpers.bakery.model import HeaviestOf, log_cdf, logp
    from helpers.bakery.straightened import sample_posterior

__all__ = [
    "GUILTY",
    "HONEST",
    "ExactPosterior",
    "HeaviestOf",
    "Priors",
    "bayes_factor",
    "check_fit",
    "density",
    "exact_posterior",
    "inspect_weights",
    "log_cdf",
    "logp",
    "moments",
    "published_year",
    "quantile",
    "read_weights",
    "sample_posterior",
    "simulate",
]


def __getattr__(name: str) -> Any:
    # PyMC takes seconds to import, so its part of the package loads on first use.
    if name in __all__:
        module = "straightened" if name == "sample_posterior" else "model"
        return getattr(import_module(f"helpers.bakery.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
