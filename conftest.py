"""Settings for every test. They live here so that they reach the notebooks in chapters/ too."""

import os

from hypothesis import settings

os.environ["HELPERS_PROGRESS"] = "off"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
