"""Let a few weighted loaves stand in for any number of real ones.

The log likelihood sums a smooth function over the loaves. Gaussian quadrature finds,
say, 16 weights x and counts c with sum(c * f(x)) equal to that sum for every polynomial f up
to degree 31, and all but equal for any smooth f. After that, n costs nothing.
"""

import numpy as np
from numpy.typing import NDArray


def condense(weights: NDArray) -> tuple[NDArray, NDArray]:
    """The stand-in weights, and how many loaves each counts for."""
    distinct, counts = np.unique(weights, return_counts=True)
    z = (distinct - weights.mean()) / weights.std()
    size = int(np.clip(2 * np.ptp(z), 16, 48))  # long tails need more
    if distinct.size <= size:
        return distinct, counts.astype(float)

    # Golub and Welsch: build polynomials that are orthonormal over the data.
    # The stand-ins are the eigenvalues of "multiply by z" in that basis.
    basis = np.empty((size, z.size))
    basis[0] = np.sqrt(counts / weights.size)
    for degree in range(1, size):
        lower, new = basis[:degree], z * basis[degree - 1]
        for _ in range(2):  # the second pass removes the first one's rounding error
            new -= (lower @ new) @ lower
        basis[degree] = new / np.linalg.norm(new)
    nodes, vectors = np.linalg.eigh((basis * z) @ basis.T)
    return weights.mean() + weights.std() * nodes, weights.size * vectors[0] ** 2
