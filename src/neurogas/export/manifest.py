"""Telling an earlier export's files from the user's own, by a list of their hashes."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from neurogas.errors import InputError
from neurogas.host.files import write_files

_GENERATOR = "neurogas"


def write_export(folder: Path, name: str, files: Mapping[str, bytes]) -> list[str]:
    """Write `files` and their manifest, or nothing if that would replace a file of the user's.

    An exported file becomes the user's when they edit it.
    """
    manifest = f"{name}.manifest.json"
    earlier = _listed(folder / manifest)
    hashes = {file: _hash(content) for file, content in files.items()}
    for file, wanted in hashes.items():
        path = folder / file
        if _taken(path) and _hash(_plain_file(path)) not in (wanted, earlier.get(file)):
            raise _in_the_way(path)
    listing = json.dumps({"generator": _GENERATOR, "sha256": hashes}, indent=2) + "\n"
    return write_files(folder, {**files, manifest: listing.encode()})


def _listed(path: Path) -> dict[str, str]:
    if not _taken(path):
        return {}
    try:
        fields = json.loads(_plain_file(path))
    except ValueError, RecursionError:
        fields = None
    match fields:
        case {"generator": generator, "sha256": dict(hashes)} if generator == _GENERATOR:
            return hashes
    raise _in_the_way(path)


def _taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _plain_file(path: Path) -> bytes:
    """An export makes no links, folders or pipes, so those are the user's."""
    if path.is_symlink() or not path.is_file():
        raise _in_the_way(path)
    return path.read_bytes()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} is not as neurogas wrote it, and will not be overwritten; "
        "move it, or choose another --out or --name"
    )
