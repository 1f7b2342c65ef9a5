"""Which release this is."""

from importlib import metadata


def program() -> str:
    """The program's name and version."""
    try:
        return f"regiondisc {metadata.version('regiondisc')}"
    except metadata.PackageNotFoundError:  # a checkout that was never installed
        return "regiondisc"
