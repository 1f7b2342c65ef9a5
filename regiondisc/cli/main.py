"""The ``regiondisc`` command. A subcommand's libraries are imported only when it is asked for."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence

from ..errors import InputError
from .terminal import printed_notices, tell

COMMANDS = {
    "discover": "search a file for regions",
    "run": "repeat a search from its recipe",
    "explore": "search all columns for findings, with no question in mind",
    "inspect": "show how a file is read, and what its columns hold",
}
_EXAMPLES = """\
With no command, the dashboard starts. Streamlit's flags are passed on to it.

examples:
  regiondisc --server.port 8600
  regiondisc inspect wells.csv
  regiondisc discover wells.csv --measure hotspot --class "As>50" --out regions.gpkg --save-recipe r.json
  regiondisc run r.json --out report.html
  regiondisc explore wells.csv"""


def main(words: Sequence[str] | None = None) -> None:
    """Run the command. It exits with 1 if it fails, 2 for wrong flags, and 130 if interrupted."""
    words = list(sys.argv[1:] if words is None else words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if not words or re.match(r"--\w+\.\w", words[0]):
        from .launch import launch

        return launch(words)
    try:
        with printed_notices():
            _run(words)
        sys.stdout.flush()
    except InputError as error:
        _fail(f"error: {error}")
    except KeyboardInterrupt:
        _fail("interrupted", 130)
    except BrokenPipeError:  # The program that reads our output has closed it, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _fail(f"error: Something went wrong on our side ({type(error).__name__}: {error}).")
    return None


def _run(words: list[str]) -> None:
    style = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = argparse.ArgumentParser(
        "regiondisc",
        description="A search engine for places: find, rank and explain interesting regions in point data.",
        epilog=_EXAMPLES,
        **style,  # type: ignore[arg-type]
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        own = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.", **style)  # type: ignore[arg-type]
        if name == words[0]:
            command = importlib.import_module(f".{name}", __package__)
            command.add_flags(own, words[1:])
            return command.run(own.parse_args(words[1:]))
    if not parser.parse_args(words).version:
        parser.error("Give the command first.")
    from ..version import program

    return print(program())


def _fail(message: str, status: int = 1) -> None:
    tell(message)
    sys.exit(status)
