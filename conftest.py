"""Settings for every test. They live here so that they reach the notebooks in chapters/ too."""

import os
import sysconfig

from hypothesis import settings

os.environ["HELPERS_PROGRESS"] = "off"
# nbgrader runs programs by name, and `make test` does not activate the environment.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
