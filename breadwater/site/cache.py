"""Keep what is slow to make between builds, under a digest of all that it depends on."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from breadwater.folder import write_file


def cache_file(folder: Path, causes: Iterable[str | bytes]) -> Path:
    digest = hashlib.sha256()
    for cause in causes:
        digest.update(hashlib.sha256(cause.encode() if isinstance(cause, str) else cause).digest())
    folder.mkdir(parents=True, exist_ok=True)
    return folder / digest.hexdigest()[:32]


def cached(folder: Path, causes: Iterable[str | bytes], make: Callable[[], bytes]) -> bytes:
    saved = cache_file(folder, causes)
    if not saved.is_file():
        write_file(saved, make())
    return saved.read_bytes()
