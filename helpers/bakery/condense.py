"""Let a few weighted loaves stand in for any number of real ones.

The log likelihood sums a smooth function over the loaves. Gaussian quadrature finds
16 weights x and counts c with sum(c * f(x)) equal to that sum for every polynomial f up
to degree 31, and all but equal for any smooth f. After that, n costs nothing.
"""

import numpy as np
from numpy.typing import NDArray

STAND_INS = 16


def condense(weights: NDArray) -> tuple[NDArray, NDArray]:
    """The stand-in weights, and how many loaves each counts for."""
    distinct, counts = np.unique(weights, return_counts=True)
    if (spare := STAND_INS - distinct.size) >= 0:
        return np.pad(distinct, (0, spare), mode="edge"), np.pad(counts, (0, spare)).astype(float)

    # Golub and Welsch: build polynomials that are orthonormal over the data.
    # The stand-ins are the eigenvalues of "multiply by z" in that basis.
    z = (distinct - weights.mean()) / weights.std()
    basis = np.empty((STAND_INS, z.size))
    basis[0] = np.sqrt(counts / weights.size)
    for degree in range(1, STAND_INS):
        lower, new = basis[:degree], z * basis[degree - 1]
        for _ in range(2):  # the second pass removes the first one's rounding error
            new -= (lower @ new) @ lower
        basis[degree] = new / np.linalg.norm(new)
    nodes, vectors = np.linalg.eigh((basis * z) @ basis.T)
    return weights.mean() + weights.std() * nodes, weights.size * vectors[0] ** 2
