"""What can be read: a path, uploaded bytes, or a database."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Upload:
    """A file held in memory. Pass a Shapefile's parts as a list of uploads."""

    name: str
    content: bytes = field(repr=False)


class Database:
    """A SQLite or PostGIS database, by SQLAlchemy URL. `name` is the URL without its password."""

    def __init__(self, url: str) -> None:
        from sqlalchemy import make_url

        self._url = make_url(url)
        self.name = self._url._replace(password=None).render_as_string()

    def __repr__(self) -> str:
        return f"Database({self.name!r})"


Source = str | os.PathLike[str] | Upload | Sequence[Upload] | Database
