"""Five data sets whose posteriors under the published priors are known from quadrature."""

from brute_force import heaviest

from helpers import bakery

# name: (weights, means of mu, sigma and k, their sds, P(k < 1.5))
YEARS = {
    "published": (
        bakery.published_year(),
        [939.5967, 53.83504, 5.424566],
        [21.52354, 5.826596, 2.616453],
        0.009301817,
    ),
    "honest": (
        heaviest(101, 1000, 50, 1, 365),
        [970.4072, 62.65387, 1.980367],
        [24.00154, 7.576278, 0.8891314],
        0.3334409,
    ),
    "a month": (
        heaviest(102, 950, 50, 4, 30),
        [937.8518, 48.76182, 6.747413],
        [21.55541, 7.164631, 3.39652],
        0.01650625,
    ),
    "ten years": (
        heaviest(103, 950, 50, 4, 3650),
        [949.8245, 49.66236, 4.222147],
        [10.12746, 2.750704, 1.045277],
        3.08566e-06,
    ),
    "greedy": (
        heaviest(104, 950, 50, 12, 365),
        [956.9042, 48.01555, 10.95871],
        [10.5497, 2.981628, 2.659093],
        6.38783e-07,
    ),
}
