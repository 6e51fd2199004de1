"""The field guide's saved fits and its prose, against quadrature and SciPy's densities."""

import json
import re
from typing import NamedTuple

import numpy as np
import pytest
from prose import CHAPTERS, check_quoted_numbers, roughly, text_of
from scipy import special, stats

from helpers import datasets

CELLS = json.loads((CHAPTERS / "field_guide.ipynb").read_bytes())["cells"]


class Posterior(NamedTuple):
    points: dict
    mass: np.ndarray

    def mean(self, values):
        return np.sum(self.mass * values)

    def sd(self, values):
        return np.sqrt(self.mean((values - self.mean(values)) ** 2))


def on_grid(log_density, size=21, **ranges):
    """`log_density` gets each parameter as a column, with a row for each grid point."""
    axes = np.meshgrid(*(np.linspace(*ends, size) for ends in ranges.values()))
    points = {name: axis.reshape(-1, 1) for name, axis in zip(ranges, axes, strict=True)}
    logs = log_density(**points)
    return Posterior(points, special.softmax(logs))


def total(logs):
    return logs.sum(axis=1, keepdims=True)


def cell_with(marker):
    (cell,) = [c for c in CELLS if c["cell_type"] == "code" and marker in "".join(c["source"])]
    return cell


def data_of(marker):
    """The variables that a cell makes before its model."""
    names = {"np": np, "datasets": datasets, "expit": special.expit}
    exec("".join(cell_with(marker)["source"]).split("with pm.Model")[0], names)
    return names


def check_saved_summary(marker, posterior, suffix=""):
    table = "".join(cell_with(marker)["outputs"][-1]["data"]["text/plain"])
    for name, values in posterior.points.items():
        row = re.search(rf"^{re.escape(name + suffix)} +(\S+) +(\S+)", table, re.MULTILINE)
        mean, sd = map(float, row.groups())
        assert mean == pytest.approx(posterior.mean(values), abs=0.15 * sd), name
        assert sd == pytest.approx(posterior.sd(values), rel=0.12), name


def masses(species):
    return datasets.penguins().query("species == @species")["body_mass_g"].to_numpy()


def mass_posterior(species, prior=(4000, 1500), **ranges):
    def log_density(mu, sigma):
        priors = stats.norm.logpdf(mu, *prior) + stats.halfnorm.logpdf(sigma, scale=1000)
        return priors + total(stats.norm.logpdf(masses(species), mu, sigma))

    centre = masses(species).mean()
    ranges = ranges or {"mu": (centre - 250, centre + 250), "sigma": (250, 700)}
    return on_grid(log_density, 41, **ranges)


def careless_posterior():
    return mass_posterior("Chinstrap", (0, 100), mu=(-400, 800), sigma=(2000, 5000))


def rain_posterior():
    data = data_of("rain_fit = ")
    wet, winter = data["wet"], data["winter"]

    def log_density(a, b_yesterday, b_winter):
        line = a + b_yesterday * wet[:-1] + b_winter * winter[1:]
        priors = -((a / 1.5) ** 2 + b_yesterday**2 + b_winter**2) / 2
        return priors + total(wet[1:] * line - np.logaddexp(0, line))

    return on_grid(log_density, 13, a=(-1.4, -0.65), b_yesterday=(1, 2.1), b_winter=(0.4, 1.2))


def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    careless, rain = careless_posterior(), rain_posterior()
    january = rain.points["a"] + rain.points["b_winter"]
    after_wet = rain.mean(special.expit(january + rain.points["b_yesterday"]))
    odds_ratio = rain.mean(np.exp(rain.points["b_yesterday"]))
    low, high = np.log([0.5, 100])
    least, most = np.exp([1.5 - 2 * 1.5, 1.5 + 2 * 1.5])
    phrases = [
        roughly("nearly 80% after a wet one", 0.785, after_wet, 0.015),
        roughly("odds by about five", 5, odds_ratio, 0.5),
        f"of {masses('Chinstrap').size} chinstrap",
        f"average {masses('Chinstrap').mean():,.0f} g",
        f"a mean of about {round(careless.mean(careless.points['mu']), -2):.0f} g",
        f"about {masses('Gentoo').mean() / masses('Adelie').mean() - 1:.0%} heavier",
        f"about {rain.mean(special.expit(january)):.0%} after a dry day",
        f"−{-low:.1f} and {high:.1f}, which gives Normal({(low + high) / 2:.0f}, "
        f"{(high - low) / 4:.1f})",
        f"from about {least:.1f} to {most:.0f}",
    ]
    check_quoted_numbers("field_guide", phrases, {"1.01", "0.95"})


def test_the_careless_prior():
    check_saved_summary("mass_fits = ", careless_posterior())


def test_the_three_species():
    fits = {name: mass_posterior(name) for name in ["Adelie", "Chinstrap", "Gentoo"]}
    for name, fit in fits.items():
        check_saved_summary("species_fit = ", fit, f"[{name}]")
    adelie, chinstrap = fits["Adelie"], fits["Chinstrap"]
    gap = chinstrap.points["mu"] - adelie.points["mu"].T
    mass = chinstrap.mass * adelie.mass.T
    assert mass[abs(gap) < 150].sum() > 0.96
    assert 0.6 < mass[gap > 0].sum() < 0.8


def test_the_regression_and_its_two_intervals():
    data = data_of("rent_fit = ")

    def log_density(a, b, sigma):
        priors = -(((a - 1000) / 400) ** 2 + (b / 20) ** 2 + (sigma / 300) ** 2) / 2
        line = a + b * (data["area"] - data["centre"])
        return priors + total(stats.norm.logpdf(data["rent"], line, sigma))

    mean = data["rent"].mean()
    fit = on_grid(log_density, a=(mean - 100, mean + 100), b=(7, 17), sigma=(70, 220))
    check_saved_summary("rent_fit = ", fit)

    printed = "".join(cell_with("one_flat = ")["outputs"][0]["text"]).replace(",", "")
    of_line, of_flat = np.array(re.findall(r"(\d+) to (\d+)", printed), dtype=float)
    line = fit.points["a"] + fit.points["b"] * (80 - data["centre"])
    assert of_line == pytest.approx(fit.mean(line) + np.array([-1, 1]) * 1.64 * fit.sd(line), abs=4)
    tails = [fit.mean(stats.norm.cdf(end, line, fit.points["sigma"])) for end in of_flat]
    assert tails == pytest.approx([0.05, 0.95], abs=0.015)


def test_the_logistic_regression():
    check_saved_summary("rain_fit = ", rain_posterior())


def test_both_models_of_counts():
    data = data_of("poisson_fit = ")

    def log_density(a, b, alpha=None):
        priors = -(((a - 2) / 1.3) ** 2 + b**2) / 2
        mu = data["hours"] * np.exp(a + b * data["wood"])
        if alpha is None:
            return priors + total(stats.poisson.logpmf(data["birds"], mu))
        priors += stats.lognorm.logpdf(alpha, 1.5, scale=np.exp(1.5))
        return priors + total(stats.nbinom.logpmf(data["birds"], alpha, alpha / (alpha + mu)))

    poisson = on_grid(log_density, a=(0.7, 1.2), b=(0, 0.7))
    wider = on_grid(log_density, a=(0.3, 1.6), b=(-0.4, 1.3), alpha=(0.8, 4.5))
    check_saved_summary("poisson_fit = ", poisson)
    check_saved_summary("wider_fit = ", wider)
    assert poisson.sd(poisson.points["b"]) < wider.sd(wider.points["b"]) / 2


@pytest.mark.parametrize("cut", ["censored", "truncated"])
def test_data_that_were_cut_off(cut):
    data = data_of("lifetimes = ")
    died, survivors = data["truncated"], np.sum(data["lifetimes"] >= 11)

    def log_density(mu, sigma):
        seen = (
            total(stats.norm.logpdf(died, mu, sigma)) - (((mu - 12) / 5) ** 2 + sigma**2 / 16) / 2
        )
        if cut == "censored":
            return seen + survivors * stats.norm.logsf(11, mu, sigma)
        return seen - died.size * stats.norm.logcdf(11, mu, sigma)

    check_saved_summary(f"{cut}_fit = ", on_grid(log_density, 71, mu=(9, 15), sigma=(1.3, 4)))


def test_the_clinics():
    data = data_of("clinic_fit = ")
    z, weights = special.roots_hermitenorm(40)

    def log_density(mu, tau):
        chance = special.expit(mu + tau * z)[..., None]
        clinics = weights @ stats.binom.pmf(data["cured"], data["patients"], chance)
        return total(np.log(clinics)) - ((mu / 1.5) ** 2 + tau**2) / 2

    check_saved_summary("clinic_fit = ", on_grid(log_density, 40, mu=(-1, 2.5), tau=(0.03, 2.37)))


@pytest.mark.slow
def test_each_line_of_the_table_of_likelihoods_means_what_the_guide_says():
    import pymc as pm

    line, sigma, errors, n, exposure, y = 0.4, 1.3, 0.7, 5, 2.5, 1
    expected = [
        stats.norm.logpdf(y, line, sigma),
        stats.t.logpdf(y, 4, line, sigma),
        stats.norm.logpdf(y, line, errors),
        stats.lognorm.logpdf(y, sigma, scale=np.exp(line)),
        stats.expon.logpdf(y, scale=np.exp(line)),
        stats.bernoulli.logpmf(y, special.expit(line)),
        stats.binom.logpmf(y, n, special.expit(line)),
        stats.poisson.logpmf(y, exposure * np.exp(line)),
    ]
    names = dict(pm=pm, line=line, sigma=sigma, errors=errors, n=n, exposure=exposure, y=y)
    prose, _ = text_of("field_guide")
    for code, logp in zip(re.findall(r"`(pm\.\w+\(\"y\".*?)`", prose), expected, strict=True):
        with pm.Model():
            variable = eval(code, names)
        assert pm.logp(variable, y).eval(mode="FAST_COMPILE") == pytest.approx(logp, rel=1e-6), code
