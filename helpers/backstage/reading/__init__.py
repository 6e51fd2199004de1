"""Read a reader's own tosses and weights, as people really type and save them."""
