"""Tables and queries of SQLite and PostGIS, read-only."""

import os
import sqlite3
import tempfile
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ...errors import InputError
from ..limits import MAX_ROWS, check_rows
from ..options import names_a_file
from ..parsing.numerals import is_text, spread
from ..parsing.shape_cells import unwrapped
from ..parsing.systems import crs_of_code, usable_crs
from ..reading import Raw, Reading
from ..sources import LOG_ENDING, Database, source_paths
from .records import from_columns

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

_BOOKKEEPING = (
    *("spatial_ref_sys", "geometry_columns", "geography_columns", "raster_columns", "raster_overviews"),
    *(
        "views_geometry_columns",
        "virts_geometry_columns",
        "vector_layers",
        "spatialite_",
        "sql_statements_log",
    ),
    *(
        "SpatialIndex",
        "ElementaryGeometries",
        "KNN",
        "data_licenses",
        "geom_cols_ref_sys",
        "idx_",
        "gpkg_",
        "rtree_",
    ),
)
_SYSTEM_SCHEMAS = ("information_schema", "tiger", "tiger_data", "topology")
_SYSTEM_LISTS = {
    "spatial_ref_sys": ("srid", "auth_name", "auth_srid", "srtext", "proj4text"),
    "gpkg_spatial_ref_sys": ("srs_id", "organization", "organization_coordsys_id", "definition"),
}
_CONNECT_SECONDS = 10
_BATCH_ROWS = 50_000


def sqlite_uri(path: PurePath) -> str:
    """The read-only address of a file. SQLite allows no host in it, so a share's server is part of the path.

    >>> from pathlib import PureWindowsPath
    >>> sqlite_uri(PureWindowsPath("//server/lab/a b.db")), sqlite_uri(PureWindowsPath("C:/a.db"))
    ('file:////server/lab/a%20b.db?mode=ro', 'file:///C:/a.db?mode=ro')
    """
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if text.startswith('/') else '/'}{text}?mode=ro"


def connect_sqlite(path: Path) -> sqlite3.Connection:
    """A connection that cannot write, attach other files, or recurse for ever."""
    connection = sqlite3.connect(sqlite_uri(path.resolve()), uri=True)
    connection.text_factory = lambda text: text.decode(errors="replace")
    denied = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_RECURSIVE)
    connection.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_DENY if action in denied else sqlite3.SQLITE_OK
    )
    return connection


def read_sqlite_bytes(name: str, content: bytes, log: bytes, reading: Reading) -> Raw:
    """Read from a SQLite file's content, and its write-ahead `log`, which holds the latest changes."""
    with tempfile.TemporaryDirectory(prefix="regiondisc-") as folder:
        path = Path(folder, "layer.db")
        path.write_bytes(content)
        Path(folder, path.name + LOG_ENDING).write_bytes(log)
        return _read(_sqlite_engine(path), name, reading)


def read_database(database: Database, reading: Reading) -> Raw:
    """Read the table named as the layer, or the rows of the query."""
    url = database.url()
    if url.get_backend_name() == "sqlite":
        return _read(_sqlite_engine(source_paths(url.database or "")[0]), database.name, reading)

    from sqlalchemy import NullPool, create_engine

    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            poolclass=NullPool,
            connect_args={"connect_timeout": _CONNECT_SECONDS},
            execution_options={"postgresql_readonly": True},
        )
    except ImportError as error:
        raise InputError(
            "PostGIS needs the psycopg package. Install regiondisc with its 'postgis' extra."
        ) from error
    return _read(engine, database.name, reading)


def _sqlite_engine(path: Path) -> "Engine":
    from sqlalchemy import NullPool, create_engine

    return create_engine("sqlite://", creator=lambda: connect_sqlite(path), poolclass=NullPool)


def _read(engine: "Engine", name: str, reading: Reading) -> Raw:
    from sqlalchemy.exc import SQLAlchemyError

    try:
        with engine.connect() as connection:
            return _fetch(connection, reading)
    except (SQLAlchemyError, UnicodeDecodeError) as error:
        cause = str(getattr(error, "orig", None) or error).strip().splitlines()[0]
    if engine.url.password:
        cause = cause.replace(engine.url.password, "***")
    # Raised outside the handler, so that no driver's error, which may hold the password, is chained to it.
    raise InputError(
        f"{name} cannot be read: {cause}. Check the address, and give a table or one SELECT query."
    )


def _fetch(connection: "Connection", reading: Reading) -> Raw:
    query, table = reading.options.query, None
    if connection.dialect.name == "postgresql":
        _allow_any_date(connection.connection.driver_connection, reading)
    if query:
        reading.found("The rows of a query.")
    else:
        tables = _tables(connection)
        table = reading.choose_layer(list(tables), "table")
        reading.found(f"Table {table!r} of a database.")
        query = f"SELECT * FROM {tables[table]}"
    # A streamed subquery is one statement that returns rows: it cannot end the read-only transaction.
    select = f"SELECT * FROM (\n{query.strip().rstrip(';')}\n) AS chosen"
    streaming = connection.execution_options(stream_results=True, no_parameters=True)
    if table:
        check_rows(
            streaming.exec_driver_sql(f"SELECT count(*) FROM ({select} LIMIT {MAX_ROWS + 1}) AS n").one()[0]
        )
    rows: list = []
    with streaming.exec_driver_sql(select) as result:
        names = list(result.keys())
        for batch in result.partitions(_BATCH_ROWS):
            rows += batch
            check_rows(len(rows))
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    raw = Raw(from_columns(names, columns))
    texts = [cells for _, cells in raw.table.items() if is_text(cells)]
    codes = {unwrapped(cell)[1] for cells in texts for cell in spread(cells, 3)}
    registered = _registered_srid(connection, table)
    reading.declared.systems.update(_definitions(connection, {*codes, registered} - {0}))
    raw.crs = crs_of_code(registered, reading) if registered > 0 else None
    return raw


def _allow_any_date(connection: Any, reading: Reading) -> None:
    """Read as missing the dates that Python has no value for, such as 'infinity' and those before year 1."""
    from psycopg import DataError, adapt, pq

    note = "Dates such as 'infinity', or outside the years 1 to 9999, were read as missing."

    def lenient(strict: Any) -> type:
        class Lenient(adapt.Loader):
            def __init__(self, oid: int, context: Any = None) -> None:
                super().__init__(oid, context)
                self.strict = strict(oid, context)

            def load(self, data: Any) -> Any:
                try:
                    return self.strict.load(data)
                except DataError:
                    if note not in reading.report.assumed:
                        reading.assume(note)
                    return None

        return Lenient

    for name in ("date", "timestamp", "timestamptz"):
        oid = connection.adapters.types[name].oid
        connection.adapters.register_loader(oid, lenient(connection.adapters.get_loader(oid, pq.Format.TEXT)))


def _tables(connection: "Connection") -> dict[str, str]:
    """The users' tables and views, with their quoted names."""
    from sqlalchemy import inspect

    inspector, quoted = inspect(connection), connection.dialect.identifier_preparer.quote_identifier
    tables = {}
    for schema in inspector.get_schema_names():
        if schema not in _SYSTEM_SCHEMAS:
            prefix = "" if schema in (inspector.default_schema_name, "public", "main") else f"{schema}."
            names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
            if connection.dialect.name == "postgresql":
                names += inspector.get_materialized_view_names(schema)
            for name in names:
                if not name.startswith(_BOOKKEEPING):
                    tables[prefix + name] = f"{quoted(schema)}.{quoted(name)}".replace("%%", "%")
    return dict(sorted(tables.items()))


def _registered_srid(connection: "Connection", table: str | None) -> int:
    """The SRID that GDAL notes beside a SQLite table, or 0. PostGIS gives it with each shape."""
    from sqlalchemy import inspect

    if connection.dialect.name != "sqlite" or not inspect(connection).has_table("geometry_columns"):
        return 0
    lookup = "SELECT CAST(srid AS INTEGER) FROM geometry_columns WHERE lower(f_table_name) = lower(?)"
    return connection.exec_driver_sql(lookup, (table,), {"no_parameters": False}).scalar() or 0


def _definitions(connection: "Connection", srids: set[int]) -> dict[int, str]:
    """What each SRID stands for. It is a key into the database's own list, and need not be an EPSG code."""
    from sqlalchemy import inspect

    found = {}
    for table, (key, *fields) in _SYSTEM_LISTS.items():
        if srids and inspect(connection).has_table(table):
            lookup = f"SELECT * FROM {table} WHERE {key} IN ({', '.join(map(str, srids))})"
            for row in connection.exec_driver_sql(lookup).mappings():
                authority, code, *texts = (row.get(field) for field in fields)
                # A definition in PROJ's own terms may name a file to open.
                options = [f"{authority}:{code}", *(text for text in texts if not names_a_file(text))]
                if crs := next(filter(None, map(usable_crs, options)), None):
                    found[row[key]] = crs.srs
    return found
