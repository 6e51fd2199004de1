import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import pytest
from brute_force import heaviest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

from helpers import bakery
from helpers.backstage.sampler import uncompiled

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def logp_and_gradient():
    x, parameters = pt.dscalar(), pt.dscalars(3)
    logp = pm.logp(in_model(*parameters), x)
    with uncompiled():
        return pytensor.function([x, *parameters], [logp, *pytensor.grad(logp, parameters)])


def in_model(*parameters):
    with pm.Model():
        return bakery.HeaviestOf("weight", *parameters)


def by_scipy(x, mu, sigma, k):
    z = (x - mu) / sigma
    return np.log(k / sigma) + stats.norm.logpdf(z) + (k - 1) * special.log_ndtr(z)


@given(
    z=st.floats(-1000, 1000) | st.sampled_from([-40, 0, 40]),
    k=st.floats(0.5, 15) | st.just(1.0),
)
def test_logp_and_gradient_are_right_far_into_both_tails(logp_and_gradient, z, k):
    x, at = 950 + 50 * z, np.array([950, 50, k])
    logp, *gradient = logp_and_gradient(x, *at)
    slopes = [(by_scipy(x, *at + h) - by_scipy(x, *at - h)) / 2e-4 for h in 1e-4 * np.eye(3)]
    assert logp == pytest.approx(by_scipy(x, *at), rel=1e-10)
    assert gradient == pytest.approx(slopes, rel=1e-4, abs=1e-4)


def test_the_custom_distribution_simulates():
    with pm.Model(), uncompiled():
        bakery.HeaviestOf("weight", pm.Normal("mu", 950, 0.01), 50, 4, observed=np.ones(500))
        drawn = pm.sample_prior_predictive(20, random_seed=1).prior_predictive["weight"].values
    assert drawn.shape == (1, 20, 500)
    assert stats.ks_2samp(drawn.ravel(), heaviest(1, 950, 50, 4, 10_000)).pvalue > 0.01


@pytest.mark.parametrize("k", [0.5, 1, 3.5, 15])
def test_simulation_density_and_moments_agree_with_the_cdf(k):
    loaves = bakery.simulate(950, 50, k, 20_000, np.random.default_rng(1))
    assert stats.kstest(loaves, lambda x: stats.norm.cdf(x, 950, 50) ** k).pvalue > 0.01
    x = np.linspace(400, 1400, 4001)
    density = np.exp(by_scipy(x, 950, 50, k))
    assert bakery.density(x, 950, 50, k) == pytest.approx(density)
    mean, sd, skewness = bakery.moments(950, 50, k)
    standard = [integrate.simpson(((x - mean) / sd) ** p * density, x=x) for p in (1, 2, 3)]
    assert standard == pytest.approx([0, 1, skewness], abs=1e-6)


@pytest.mark.parametrize(
    ("parameters", "cause"), [((np.nan, 50, 4), "mu"), ((950, 0, 4), "sigma"), ((950, 50, -1), "k")]
)
def test_impossible_parameters_are_named(parameters, cause):
    with pytest.raises(ValueError, match=f"^{cause} must"):
        bakery.simulate(*parameters, 10, rng=1)
