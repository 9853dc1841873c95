"""Tell the user, on standard error, how a run is going."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

Report = Callable[[str, float], None]

COMPILING = "Compiling for this machine. This happens once: later runs reuse the result."


@contextmanager
def reporting(progress: bool | None) -> Iterator[Report]:
    """True shows a bar, and None does in a terminal. Only False hides the long wait for the compiler."""
    wants_bar = sys.stderr.isatty() if progress is None else progress
    announce = progress is None or progress

    with _bar() if wants_bar else nullcontext(lambda stage, share_done: None) as show:

        def report(stage: str, share_done: float) -> None:
            nonlocal announce
            if stage == "compiling" and announce:
                announce = False
                print(COMPILING, file=sys.stderr, flush=True)
            show(stage, share_done)

        yield report


@contextmanager
def _bar() -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    description, bar, share, _ = Progress.get_default_columns()
    columns = description, bar, share, TimeElapsedColumn()
    with Progress(*columns, console=console, transient=console.is_terminal, redirect_stdout=False) as progress:
        task = progress.add_task("starting", total=1)
        yield lambda stage, share_done: progress.update(task, description=stage, completed=share_done)
