"""Results go to standard output; notes and progress go to standard error."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

#: Between lines of progress in a log, which cannot be redrawn.
_LOG_SECONDS, _HEARTBEAT_SECONDS = 2.0, 60.0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def report(fields: Mapping[str, Any], lines: Iterable[str], as_json: bool) -> None:
    text = json.dumps(fields, allow_nan=False) if as_json else "\n".join(lines)
    # A file's name may hold what the terminal's encoding cannot.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def json_file(fields: Mapping[str, Any]) -> bytes:
    return (json.dumps(fields, indent=2) + "\n").encode()


def table(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    """In columns headed by the rows' keys, with an empty line after it."""

    def shown(value: Any) -> str:
        if isinstance(value, float) and abs(value) < 1000:
            return f"{value:.4g}"
        return "" if value is None else value if isinstance(value, str) else f"{value:,.0f}"

    rows = list(rows)
    cells = [[key.replace("_", " ") for key in row] for row in rows[:1]]
    cells += [[shown(value) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in cells]
    return lines + [""] * bool(rows)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with how much of `total` is done."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            row = bar.add_task(task, total=total)
            yield lambda done: bar.update(row, completed=done)
        return

    said = time.monotonic()

    def log(done: int) -> None:
        nonlocal said
        if time.monotonic() - said >= _LOG_SECONDS:
            said = time.monotonic()
            say(f"{task}: {100 * done // total} %")

    say(task)
    yield log


@contextmanager
def stages() -> Iterator[Callable[[str], None]]:
    """Yields a function to name each stage of a job whose length is unknown."""
    started, ended = time.monotonic(), threading.Event()

    def stage(name: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        say(f"[{minutes:2}:{seconds:02}] {name}")

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            stage("...")

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield stage
    finally:
        ended.set()
