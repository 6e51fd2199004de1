"""Read tosses, however they are written. True is water, or the outcome that stands for it."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.backstage.inputs import plain_array

MAX_CHARACTERS = 10_000_000
ALPHABETS = ("WL", "HT", "10")  # the outcome that counts as water comes first
SKIPPED = r",;\s'\"\ufeff"  # separators, quotes, and the mark with which Excel starts a file
WORDS = re.compile(r"\b(?:(w)ater|(l)and|(h)eads?|(t)ails?)\b", re.I)

Tosses = str | ArrayLike


def parse_tosses(text: str) -> NDArray[np.bool_]:
    """Turn text such as "WLW", "h, t, h" or "1 0 1" into an array, True for W, H or 1."""
    if not isinstance(text, str):
        raise TypeError(f'Tosses must be text such as "WLW", not {type(text).__name__}.')
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The tosses are longer than the limit of {MAX_CHARACTERS:,} characters.")
    if re.search("[aA]", text):
        text = WORDS.sub(lambda word: word[0][0].ljust(len(word[0])), text)
    letters = re.sub(f"[{SKIPPED}]+", "", text).upper()
    water, land = next((tuple(pair) for pair in ALPHABETS if letters[:1] in pair), ("W", "L"))
    if unknown := re.search(f"[^{water}{land}{SKIPPED}]", text, re.I):
        toss = len(re.sub(f"[{SKIPPED}]+", "", text[: unknown.end()]))
        raise ValueError(
            f"Unknown letter {unknown.group()!r} at position {unknown.end()} (toss {toss}). "
            "Write W and L, or H and T, or 1 and 0, and keep to one pair."
        )
    if water != "W":
        print(f"Counting {water} as water and {land} as land, so θ is the chance of {water}.")
    return np.frombuffer(letters.encode(), dtype="S1") == water.encode()


def as_tosses(tosses: Tosses) -> NDArray[np.bool_]:
    """Accept text, or a list, array or column of letters, booleans, or zeros and ones."""
    if isinstance(tosses, str):
        return parse_tosses(tosses)
    values = plain_array(tosses)
    if values.ndim == 0:
        raise ValueError(f"Expected a sequence of tosses, not the single value {tosses!r}.")
    if values.dtype == bool:
        return values
    words = [str(value).strip() for value in values.flat] if values.dtype.kind in "OU" else []
    if words and isinstance(values.flat[0], str):
        fits = np.array([len(word) == 1 or bool(WORDS.fullmatch(word)) for word in words])
        if fits.all():
            return parse_tosses("".join(word[0] for word in words)).reshape(values.shape)
    else:
        known = ["0", "1", "0.0", "1.0", "False", "True"]
        fits = np.isin(words, known) if words else np.isin(values, [0, 1])
        if fits.all():
            return values.astype(bool)
    bad = np.flatnonzero(~fits)[0]
    raise ValueError(
        f"Toss {bad + 1} is {values.flat[bad]}. Each toss is W or L, H or T, 1 or 0, or True or "
        "False. Leave out any that are missing."
    )


def one_sequence(tosses: Tosses) -> NDArray[np.bool_]:
    """Like `as_tosses`, where only one sequence makes sense. A single column is one."""
    is_column = not isinstance(tosses, str) and np.shape(tosses)[1:] == (1,)
    values = as_tosses(np.ma.ravel(np.ma.asarray(tosses)) if is_column else tosses)
    if values.ndim != 1:
        raise ValueError(f"Expected one sequence of tosses, not an array of shape {values.shape}.")
    return values
