"""Write an output folder whole, without touching any file that we did not make.

A hidden manifest records a digest of each file written. A file is ours to replace or remove only
while it still has that digest, so one that somebody has since edited is safe too.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from breadwater.errors import UserError


def write_file(path: Path, content: bytes) -> None:
    """Replace one file, so that an interruption or a full disk leaves the earlier one whole."""
    unfinished = path.with_name(f".breadwater-{uuid4().hex}.part")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_folder(
    out: Path, files: Mapping[str, bytes], command: str, replacing: Collection[str] = ()
) -> None:
    """Put `files` (relative name to content) in `out`, in place of what `command` last put there.

    If anything else is in the way, or the disk is full, raise UserError with no file changed.
    The caller answers for the files named in `replacing`, which are never in the way.
    """
    staging = out / f".breadwater-{command}.part"
    try:
        before = check_folder(out, {n: files[n] for n in files if n not in replacing}, command)
        after = {name: _digest(content) for name, content in files.items()}
        changed = [name for name in files if before.get(name) != after[name]]
        staging.mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(changed):
            (staging / str(number)).write_bytes(files[name])

        # While the files move into place, either version is ours, wherever the move stops.
        either = {name: f"{before.get(name, '')} {after.get(name, '')}" for name in before | after}
        _write_manifest(out, command, either)
        for name in before.keys() - after.keys():
            _remove(out, name)
        for number, name in enumerate(changed):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / str(number)).replace(out / name)
        _write_manifest(out, command, after)
    except OSError as error:
        raise UserError(f"Cannot write to {out}: {error}") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def check_folder(out: Path, files: Mapping[str, bytes | None], command: str) -> dict[str, str]:
    """Raise UserError if writing `files` would lose something. None is content not yet known.

    Otherwise return the digests of the files there that are still ours.
    """
    ours = _unchanged_files(out, command)
    obstacles = set()
    for folder in {(out / name).parent for name in files}:
        if not _is_inside(out, folder):
            raise UserError(f"{folder} leads outside {out}. Nothing was written.")
        obstacles |= {parent for parent in (folder, *folder.parents) if parent.is_file()}
    for name, content in files.items():
        path = out / name
        if name not in ours and path.exists() and (path.is_dir() or path.read_bytes() != content):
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
        allowed = {name: text.split() for name, text in json.loads(manifest.read_bytes()).items()}
    except (ValueError, AttributeError) as error:
        raise UserError(f"{manifest} is damaged. Choose another folder.") from error
    inside = {path for path in {(out / name).parent for name in allowed} if _is_inside(out, path)}
    found = {
        name: _digest(path.read_bytes())
        for name in allowed
        if (path := out / name).parent in inside and path.is_file()
    }
    return {name: digest for name, digest in found.items() if digest in allowed[name]}


def _write_manifest(out: Path, command: str, digests: Mapping[str, str]) -> None:
    text = json.dumps(digests, indent=1, sort_keys=True)
    write_file(_manifest(out, command), f"{text}\n".encode())


def _remove(out: Path, name: str) -> None:
    (out / name).unlink()
    with suppress(OSError):  # rmdir stops at the first folder that still holds something.
        for folder in Path(name).parents[:-1]:
            (out / folder).rmdir()


def _is_inside(out: Path, folder: Path) -> bool:
    return folder.resolve().is_relative_to(out.resolve())


def _manifest(out: Path, command: str) -> Path:
    return out / f".breadwater-{command}.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
