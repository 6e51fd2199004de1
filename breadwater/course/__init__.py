"""From a solution notebook to practice pages, assignments and a gradebook."""
