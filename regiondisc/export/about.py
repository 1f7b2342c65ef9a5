"""How a result was obtained, in tables and in words."""

import pandas as pd

from ..result import Result
from .options import ExportOptions


def about_table(result: Result, options: ExportOptions) -> pd.DataFrame:
    """The parameters, notices and credit as items and values."""
    return pd.DataFrame({"item": "notice", "value": list(result.notices)}, dtype="str")
