"""Write an output folder without touching any file that we did not make.

A hidden manifest records a digest of each file written. A file is ours to replace or remove only
while it still has that digest, so one that somebody has since edited is safe too.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from breadwater.errors import UserError


def write_folder(out: Path, files: Mapping[str, bytes], command: str) -> None:
    """Put `files` (relative name to content) in `out`, in place of what `command` last put there.

    If anything else is in the way, raise UserError before changing a single file.
    """
    try:
        digests = check_folder(out, files, command)
        out.mkdir(parents=True, exist_ok=True)
        try:
            for name in digests.keys() - files.keys():
                _remove(out, name)
                del digests[name]
            for name, content in files.items():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(content)
                digests[name] = _digest(content)
        finally:  # If a file is locked, those written before it are still ours.
            manifest = json.dumps(digests, indent=1, sort_keys=True)
            _manifest(out, command).write_text(manifest + "\n", encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write to {out}: {error}") from error


def check_folder(out: Path, files: Mapping[str, bytes | None], command: str) -> dict[str, str]:
    """Raise UserError if writing `files` would lose something. None is content not yet known.

    Otherwise return the digests of the files there that are still ours.
    """
    ours = _unchanged_files(out, command)
    obstacles = set()
    for name, content in files.items():
        path = out / name
        if not _is_inside(out, name):
            raise UserError(f"{path} leads outside {out}. Nothing was written.")
        obstacles |= {parent for parent in path.parents if parent.is_file()}
        if path.exists() and name not in ours and (path.is_dir() or path.read_bytes() != content):
            obstacles.add(path)
    if obstacles:
        first, *others = sorted(obstacles)
        more = f" (and {len(others)} more)" if others else ""
        raise UserError(
            f"{first}{more} is in the way: this command did not make it, or it has been edited "
            "since. Nothing was written. Move it, or choose another folder."
        )
    return ours


def _unchanged_files(out: Path, command: str) -> dict[str, str]:
    manifest = _manifest(out, command)
    if not manifest.is_file():
        return {}
    try:
        digests = dict(json.loads(manifest.read_bytes()))
    except (ValueError, TypeError) as error:
        raise UserError(f"{manifest} is damaged. Choose another folder.") from error
    return {
        name: digest
        for name, digest in digests.items()
        if _is_inside(out, name)
        and (out / name).is_file()
        and _digest((out / name).read_bytes()) == digest
    }


def _remove(out: Path, name: str) -> None:
    (out / name).unlink()
    with suppress(OSError):  # rmdir stops at the first folder that still holds something.
        for folder in Path(name).parents[:-1]:
            (out / folder).rmdir()


def _is_inside(out: Path, name: str) -> bool:
    return (out / name).resolve().is_relative_to(out.resolve())


def _manifest(out: Path, command: str) -> Path:
    return out / f".breadwater-{command}.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
