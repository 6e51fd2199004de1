"""What an `rng` argument may be: a generator, a seed for one, or None for fresh randomness."""

import numpy as np

Seed = np.random.Generator | int | None
