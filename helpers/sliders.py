"""The figures that you can move. End a cell with one to show it."""

from helpers.backstage.live.sliders import heaviest_of_k, tilted_loss, toss_by_toss

__all__ = ["heaviest_of_k", "tilted_loss", "toss_by_toss"]
