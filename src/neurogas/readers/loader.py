"""Choose the reader for an input, and turn whatever goes wrong into one line."""

import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from neurogas.errors import EmptyInput, InputError
from neurogas.readers.dataset import Dataset
from neurogas.readers.shapes import SHAPES, make_shape

MAX_FILE_BYTES = 2**31
IMAGE, TABLE = "an image", "a table"


@dataclass(frozen=True)
class _Format:
    title: str
    module: str
    """Imported on first use, since some bring in a heavy library. It defines `read(path, ...)`."""
    suffixes: str
    options: tuple[str, ...] = ()


_FORMATS = (
    _Format(
        TABLE, "table", ".csv .tsv .txt .xyz .dat", ("columns", "label", "case_weights", "any_rows")
    ),
    _Format("a NumPy array", "npy", ".npy", ("columns", "any_rows")),
    _Format(
        IMAGE,
        "image",
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .pbm .pgm .ppm",
        ("intrinsics", "depth_scale"),
    ),
    _Format("a PCD cloud", "pcd", ".pcd"),
    _Format("a LAS cloud", "las", ".las"),
    _Format("a PLY file", "ply", ".ply"),
    _Format("an STL mesh", "stl", ".stl"),
    _Format("a TSPLIB problem", "tsplib", ".tsp"),
    _Format("an OBJ mesh", "obj", ".obj"),
)
_BY_SUFFIX = {suffix: kind for kind in _FORMATS for suffix in kind.suffixes.split()}
_CLOUD_LIBRARIES = ("laspy", "mapbox_earcut", "pypcd4", "trimesh")


def load(
    source: str | Path,
    *,
    columns: Sequence[str] | None = None,
    intrinsics: tuple[float, float, float, float] | None = None,
    depth_scale: float | None = None,
    label: str | None = None,
    case_weights: str | None = None,
    any_rows: bool | None = None,
) -> Dataset:
    """Read a file, or sample the built-in shape of that name.

    `columns` picks from a table or array, by name or by number from 1; so do `label` and
    `case_weights` from a table. `intrinsics` (fx, fy, cx, cy) and `depth_scale` describe a depth
    image. Bad input raises `InputError`, and so does an option that does not apply to the input.
    """
    given = {"columns": columns, "intrinsics": intrinsics, "depth_scale": depth_scale}
    given |= {"label": label, "case_weights": case_weights, "any_rows": any_rows}
    options = {name: value for name, value in given.items() if value is not None}
    source = os.fspath(source)
    with naming(source):
        if source in SHAPES:
            _check_options(options, (), "a built-in shape")
            return make_shape(source)
        path = Path(source)
        kind = checked(path, options)
        with guarded(kind.title):
            return import_module(f"{__package__}.{kind.module}").read(path, **options)


def kind_of(path: Path) -> str | None:
    """In words, from its name."""
    kind = _BY_SUFFIX.get(path.suffix.lower())
    return kind.title if kind else None


def checked(path: Path, options: dict) -> _Format:
    _check_file(path)
    kind = _BY_SUFFIX.get(path.suffix.lower())
    if kind is None:
        raise InputError(f"unknown kind of file; its name must end in {', '.join(_BY_SUFFIX)}")
    _check_options(options, kind.options, kind.title)
    return kind


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts `source` before the cause of a refusal."""
    try:
        yield
    except InputError as error:
        kind = EmptyInput if isinstance(error, EmptyInput) else InputError
        raise kind(" ".join(f"{source}: {error}".splitlines())) from error.__cause__


@contextmanager
def guarded(title: str) -> Iterator[None]:
    """Around a library that reads a file of this kind."""
    try:
        with _quiet():
            yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError("there is not enough memory to read it") from error
    # The libraries answer a damaged file with any kind of exception.
    except Exception as error:
        if isinstance(error, ImportError) and error.name in _CLOUD_LIBRARIES:
            raise InputError(
                f"reading {title} needs {error.name}; "
                "install the clouds extra: pip install 'neurogas[clouds]'"
            ) from error
        detail = str(error)[:200] or type(error).__name__
        raise InputError(f"it is damaged, or is not {title} ({detail})") from error


def _check_file(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file")
        if path.exists() and not path.is_file():
            raise InputError("this is a pipe or a device; save the data to a file first")
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
    except FileNotFoundError:
        hint = "" if path.suffix else f"; the built-in shapes are {', '.join(SHAPES)}"
        raise InputError(f"no such file{hint}") from None
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror})") from error
    if size == 0:
        # No text is a table with no rows. Any other format has a header.
        if kind_of(path) == TABLE:
            raise EmptyInput("the file is empty")
        raise InputError("the file is empty, with not even a header")
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES / 2**30:g} GiB")


def _check_options(options: dict, allowed: Sequence[str], title: str) -> None:
    for name in options:
        if name == "any_rows" and name not in allowed:
            raise InputError(f"new rows come from a table or an array, and this is {title}")
        if name not in allowed:
            raise InputError(f"--{name.replace('_', '-')} does not apply to {title}")


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep the libraries' warnings and log records off the user's terminal."""
    disabled = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
