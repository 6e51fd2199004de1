"""Read a solution notebook: its views, its variants and its key."""
