"""Writing a command's files: all of them whole, or none."""

import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path

from neurogas.errors import InputError


def check_writable(folder: Path, names: Sequence[str], inputs: Sequence[Path] = ()) -> None:
    """Find out before a long job that its files have nowhere to go. Leaves no trace."""
    for name, source in product(names, inputs):
        if (folder / name).exists() and source.samefile(folder / name):
            raise InputError(f"the result would overwrite the input {source}; choose another --out")
    with _staged(folder, dict.fromkeys(names, b"")):
        pass


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Returns their absolute paths."""
    with _staged(folder, files) as stage, _interrupts_held():
        for name in files:
            (stage / name).replace(folder / name)
    return [str(folder.absolute() / name) for name in files]


@contextmanager
def _staged(folder: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """`files` in a scratch folder inside `folder`, from where a rename is atomic."""
    try:
        with ExitStack() as cleanup:
            for path in (*reversed(folder.parents), folder):
                if not path.is_dir():
                    path.mkdir(exist_ok=True)
                    cleanup.callback(_remove_if_empty, path)
            for name in files:
                if (folder / name).is_dir():
                    raise InputError(f"cannot write {folder / name}: it is a folder")
            stage = cleanup.enter_context(
                tempfile.TemporaryDirectory(dir=folder, prefix=".neurogas-")
            )
            for name, content in files.items():
                Path(stage, name).write_bytes(content)
            yield Path(stage)
    except FileExistsError as error:
        raise InputError(f"cannot write to {folder}: {error.filename} is not a folder") from error
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C between two renames would leave files of two runs side by side."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if held:
        signal.raise_signal(signal.SIGINT)
