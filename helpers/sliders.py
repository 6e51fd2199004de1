"""The figures that you can move. End a cell with one to show it."""

from helpers.backstage.live.curves import heaviest_of_k, tilted_loss, toss_by_toss
from helpers.backstage.live.earth import earth
from helpers.backstage.live.jury import jury
from helpers.backstage.live.metropolis import metropolis
from helpers.backstage.live.pooling import pooling
from helpers.backstage.live.ridge import ridge

__all__ = [
    "earth",
    "heaviest_of_k",
    "jury",
    "metropolis",
    "pooling",
    "ridge",
    "tilted_loss",
    "toss_by_toss",
]
