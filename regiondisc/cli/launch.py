"""Starting the dashboard, from a checkout or from an installed package."""

from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# An installed package holds the script; in a checkout it lies beside the package.
APP = _PACKAGE / "app.py" if (_PACKAGE / "app.py").is_file() else _PACKAGE.parent / "app.py"


def launch(flags: Sequence[str] = ()) -> None:
    """Serve until interrupted, then exit. `flags` are Streamlit's, such as ``--server.port=8600``."""
    from streamlit.web.cli import main

    main(["run", str(APP), *flags], prog_name="streamlit")
