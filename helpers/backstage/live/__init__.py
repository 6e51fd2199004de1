"""Figures that a reader can move. Python computes every frame."""
