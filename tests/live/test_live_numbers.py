"""The numbers that the live figures send to the browser, each against another route."""

import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy import integrate, special, stats

from breadwater.site.live import attach_charts
from helpers import CHART_TYPE, bakery, datasets, sliders
from helpers.backstage.live import jury, ridge
from helpers.backstage.live.figure import effective_draws
from helpers.backstage.live.scripts import as_script


def frame_at(chart, *setting):
    settings = list(product(*(slider["values"] for slider in chart["sliders"])))
    frame = chart["frames"][settings.index(setting)]
    heights = np.array(chart["heights"])[frame["curves"]] * chart["top"] / chart["levels"]
    return frame, dict(zip((line["name"] for line in chart["lines"]), heights, strict=True))


def test_the_posterior_is_the_prior_times_the_likelihood(figure):
    chart = figure("tosses").chart
    theta, (frame, curves) = np.array(chart["x"]), frame_at(chart, 3, 5, 7)
    prior = theta**4 * (1 - theta) ** 6
    for name, kernel in [("prior", prior), ("posterior", prior * theta**2 * (1 - theta))]:
        assert curves[name] == pytest.approx(kernel / np.trapezoid(kernel, theta), abs=0.01)
    assert frame["title"] == "Posterior: Beta(7, 8)"


@pytest.mark.parametrize("name", ["tosses", "heaviest"])
def test_no_setting_lifts_a_peak_off_the_plot(figure, name):
    chart = figure(name).chart
    assert 0.9 < np.max(chart["heights"]) / chart["levels"] < 1


def test_the_tilted_loss_is_an_expectation_and_least_at_a_quantile(figure):
    chart = figure("loss").chart
    frame, curves = frame_at(chart, 0.8)
    expected = stats.beta(7, 4).expect(lambda theta: max(0.8 * (theta - 0.5), 0.1 - theta / 5))
    assert curves["tilted costs"][50] == pytest.approx(expected, abs=2e-4)
    assert [chart["x"][i] for i in frame["lowest"]] == [0.64, 0.76]
    assert frame["title"] == "Best guess: 0.761"


def test_only_the_heaviest_of_k_leans(figure):
    chart = figure("heaviest").chart
    x, (_, curves) = np.array(chart["x"]), frame_at(chart, 4)
    for name, skewness in [("matching normal", 0), ("heaviest of k", 0.2645)]:
        cubes = ((x - 1001.469) / 35.061) ** 3 * curves[name]
        assert integrate.simpson(cubes, x=x) == pytest.approx(skewness, abs=0.01)


@pytest.mark.parametrize(
    ("name", "way"), [("earth", "fair"), ("crooked", "fair"), ("crooked", "crooked")]
)
def test_every_posterior_of_the_earth_follows_from_its_letters(figure, name, way):
    chart = figure(name).chart
    loop = chart["ways"][way]
    openings = set()
    for run in loop["runs"]:
        letters = (2 * loop["letters"])[run["start"] :]
        openings.add(letters[:30])
        for n in [*range(30), *range(50, len(run["low"]), 50)]:
            water = letters[:n].count("W")
            low, high = run["low"][n] / 1000, run["high"][n] / 1000
            # The Beta's tail is a sum of binomial terms.
            for end, tail in [(low, 0.05), (high, 0.95)]:
                under, over = stats.binom.sf(water, n + 1, np.clip([end - 5e-4, end + 5e-4], 0, 1))
                assert under - 1e-9 <= tail <= over + 1e-9
            shape = chart["shapes"][run["shape"][n]]
            theta = low + (high - low) * np.linspace(*shape["ends"], len(shape["heights"])) / 1000
            exact = (n + 1) * stats.binom.pmf(water, n, theta.clip(0, 1))
            drawn = np.array(shape["heights"]) / 1000 / (high - low)
            assert np.abs(drawn - exact).max() < 0.05 * exact.max()
    assert len(openings) == 8


def test_the_crooked_toss_closes_on_the_wrong_number(figure):
    chart = figure("crooked").chart
    assert chart["truth"] == 0.711
    assert list(chart["ways"]) == ["crooked", "fair"]
    for way, target in [("crooked", 0.668), ("fair", 0.711)]:
        assert all(r["low"][-1] < 1000 * target < r["high"][-1] for r in chart["ways"][way]["runs"])
    assert all(run["high"][-1] < 711 for run in chart["ways"]["crooked"]["runs"])


def test_tosses_land_on_the_map_where_their_letters_say(figure):
    chart = figure("earth").chart
    loop = chart["ways"]["fair"]
    points = np.c_[loop["longitude"], loop["latitude"]]
    rings = [np.array(ring) / 2 for polygon in chart["land"] for ring in polygon]
    on_land = sum(Path(ring).contains_points(points) for ring in rings) % 2
    assert np.mean(on_land == [letter == "L" for letter in loop["letters"]]) > 0.96
    # The area by Green's theorem, which is positive only if the rings run clockwise.
    area = sum(np.trapezoid(np.sin(np.radians(lat)), lon) for lon, lat in map(np.transpose, rings))
    assert area / 720 == pytest.approx(1 - 0.711, abs=0.01)
    assert datasets.earth().mean() == pytest.approx(0.668, abs=1e-3)


def places(chart, walk):
    visited = [chart["start"]]
    for proposal, accepted in zip(walk["proposals"], walk["accepted"], strict=True):
        visited.append(proposal if accepted == "y" else visited[-1])
    return np.array(visited) / 1000


@pytest.mark.slow
def test_each_walk_obeys_the_metropolis_rule(figure):
    import arviz as az

    chart, target = figure("metropolis").chart, stats.beta(7, 4)
    assert chart["density"][100] == pytest.approx(840 / 2**9, abs=1e-3)
    for walk in chart["walks"]:
        visited, proposals = places(chart, walk), np.array(walk["proposals"]) / 1000
        chances = np.minimum(1, target.pdf(proposals) / target.pdf(visited[:-1]))
        assert np.array(walk["chances"]) / 100 == pytest.approx(chances, abs=0.05)
        assert walk["accepted"].count("y") / 2000 == pytest.approx(chances.mean(), abs=0.025)
        assert np.std(proposals - visited[:-1]) == pytest.approx(walk["size"], rel=0.06)
        assert walk["ess"][-1] == pytest.approx(az.ess(visited[None, 1:]), rel=0.03, abs=1)
    best = max(chart["walks"], key=lambda walk: walk["ess"][-1])
    assert best is chart["walks"][chart["first"]]
    assert stats.kstest(places(chart, best), target.cdf).statistic < 0.06


@pytest.mark.slow
def test_a_chain_that_never_moved_is_worth_one_draw():
    assert effective_draws(np.full((1, 150), 0.2), 100) == [1, 1]


@pytest.mark.slow
def test_the_ridge_counts_effective_draws_as_arviz_and_theory_do(figure, runs):
    import arviz as az

    walk, *others = figure("ridge").chart["samplers"]
    for sampler, theory in zip(others, [1000, 4000], strict=True):
        posterior = runs[sampler["name"]].posterior
        assert sampler["ess"][-1] == round(float(az.ess(posterior)["k"]))
        assert sampler["ess"][-1] == pytest.approx(theory, rel=0.2)
        assert sampler["ess"][49] == pytest.approx(theory / 2, rel=0.2)
        assert sampler["k"] == pytest.approx(posterior["k"][0].values, abs=0.0051)
        assert sampler["mu"] == pytest.approx(posterior["mu"][0].values, abs=0.051)
    assert walk["ess"][-1] < 20
    assert 0.2 < np.mean(np.diff(walk["k"]) != 0) < 0.4


def test_the_random_walk_climbs_the_published_posterior():
    weights = bakery.published_year()
    points = np.array([[950, 50, 4], [920, 58, 8.5], [990, 40, 1.4], [950, 50, 15.1], [950, -5, 4]])
    expected = [
        stats.powernorm.logpdf(-weights, k, -mu, sigma).sum()
        + stats.norm.logpdf(mu, 950, 30)
        + stats.halfnorm.logpdf(sigma, scale=30)
        for mu, sigma, k in points[:3]
    ]
    heights = ridge.log_posterior(points, weights)
    assert np.diff(heights[:3]) == pytest.approx(np.diff(expected))
    assert heights[3:].tolist() == [-np.inf, -np.inf]


@pytest.mark.slow
def test_random_walks_keep_to_the_exact_posterior():
    weights = bakery.published_year()
    walks = ridge.random_walk(weights, bakery.exact_posterior(weights).draws(1000, 1), 60, 500)
    assert walks["k"].mean() == pytest.approx(5.4246, abs=0.7)
    assert walks["mu"].std() == pytest.approx(21.5235, rel=0.2)


def log_evidence(loaves, priors, ks):
    mu, sigma = np.meshgrid(np.arange(860, 1030, 1.5), np.arange(25, 80, 0.75))
    z = (loaves - mu[..., None]) / sigma[..., None]
    normal, cdf = stats.norm.logpdf(z).sum(-1) - loaves.size * np.log(sigma), special.log_ndtr(z)
    prior = stats.norm.logpdf(mu, priors.mu_mean, priors.mu_sd)
    prior += stats.halfnorm.logpdf(sigma, scale=priors.sigma_scale)
    joint = [prior + normal + loaves.size * np.log(k) + (k - 1) * cdf.sum(-1) for k in ks]
    return special.logsumexp(joint) - np.log(len(ks))


@pytest.mark.slow
def test_the_jury_is_told_the_truth(figure):
    cases, (guilty, years) = figure("jury").chart["cases"], jury.years()
    assert [case["guilty"] for case in cases] == guilty.tolist()
    assert guilty.sum() == 50
    assert figure("jury").still.get_supxlabel().count("guilty") == 2
    for loaves, mean, sd, skewness in [
        (years[~guilty].ravel(), 1000, 36, 0),
        (years[guilty].ravel(), 1001.469, 35.061, 0.2645),
    ]:
        assert (loaves.mean(), loaves.std()) == pytest.approx((mean, sd), abs=0.8)  # 3 errors
        assert stats.skew(loaves) == pytest.approx(skewness, abs=0.06)
    for case, loaves in zip(cases, years, strict=True):
        assert sum(case["counts"]) == 365
        for counts in (case["counts"], case["normal"]):
            middle = np.average(jury.EDGES[:-1] + 5, weights=counts)
            assert middle == pytest.approx(loaves.mean(), abs=0.6)
        assert case["convicts"] == [case["factor"] > 1, case["factor"] > 10]
    for i in [*np.flatnonzero(guilty)[:2], *np.flatnonzero(~guilty)[:2]]:
        case, loaves = cases[i], years[i]
        guilt = log_evidence(loaves, bakery.GUILTY, range(2, 16))
        factor = np.exp(guilt - log_evidence(loaves, bakery.HONEST, [1]))
        assert case["factor"] == pytest.approx(factor, rel=0.01)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(2, 12), st.integers(1, 9))
def test_pooled_estimates_are_the_normal_model_s_posterior_means(bakeries, each):
    rng = np.random.default_rng(bakeries)
    truth = rng.normal(1000, 12, bakeries)
    loaves = rng.normal(truth[:, None], 50, (bakeries, each))
    chart = sliders.pooling(loaves, truth).chart
    # Pooling by 20% is a prior with a quarter of the precision of a bakery's own loaves.
    means = (loaves.sum(axis=1) + each / 4 * loaves.mean()) / (each + each / 4)
    at = chart["shares"].index(20)
    assert chart["estimates"][at] == pytest.approx(means, abs=0.051)
    assert chart["errors"][at] == pytest.approx(np.linalg.norm(means - truth) / bakeries**0.5, 1e-3)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="one true mean for each bakery"):
        sliders.pooling(np.ones((5, 10)), np.ones(10))
    with pytest.raises(ValueError, match="land is -1"):
        sliders.metropolis(6, -1)


def test_a_cell_gives_a_still_and_a_chart_that_the_site_can_place(figure):
    bundle = figure("pooling")._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    page = BeautifulSoup('<p class="tag_a"><a class="plate"><img/></a></p>', "html.parser")
    attach_charts(page, {"a": bundle[CHART_TYPE], "elsewhere": figure("loss").chart})
    (live,) = page.select(".live")
    assert live["data-chart"].startswith("pooling-")
    assert live.select(".plate > img")


def test_text_in_a_chart_cannot_end_its_script():
    script = as_script({"title": "</script>"})
    assert "<" not in script
    assert json.loads(script) == {"title": "</script>"}


@pytest.mark.slow
def test_the_first_lesson_s_figures_import_no_sampler():
    code = (
        "import sys; from helpers import sliders; sliders.earth().png();"
        "print({'pymc', 'arviz'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
