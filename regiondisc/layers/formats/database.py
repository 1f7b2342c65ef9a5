"""Tables and queries of SQLite and PostGIS, read-only."""

import sqlite3
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ..limits import MAX_ROWS, check_rows
from ..reading import Raw, Reading
from ..sources import Database, source_paths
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
_CONNECT_SECONDS = 10
_BATCH_ROWS = 50_000


def connect_sqlite(path: Path) -> sqlite3.Connection:
    """A connection that cannot write, attach other files, or recurse for ever."""
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    connection.text_factory = lambda text: text.decode(errors="replace")
    denied = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_RECURSIVE)
    connection.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_DENY if action in denied else sqlite3.SQLITE_OK
    )
    return connection


def read_sqlite_bytes(name: str, content: bytes, reading: Reading) -> Raw:
    """Read from a SQLite file's content."""
    with tempfile.TemporaryDirectory(prefix="regiondisc-") as folder:
        path = Path(folder, "layer.db")
        path.write_bytes(content)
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
    return Raw(from_columns(names, columns), crs=_registered_crs(connection, table))


def _tables(connection: "Connection") -> dict[str, str]:
    """The users' tables and views, with their quoted names."""
    from sqlalchemy import inspect

    inspector, quote = inspect(connection), connection.dialect.identifier_preparer.quote_identifier
    tables = {}
    for schema in inspector.get_schema_names():
        if schema not in _SYSTEM_SCHEMAS:
            prefix = "" if schema in (inspector.default_schema_name, "public", "main") else f"{schema}."
            for name in inspector.get_table_names(schema) + inspector.get_view_names(schema):
                if not name.startswith(_BOOKKEEPING):
                    tables[prefix + name] = f"{quote(schema)}.{quote(name)}".replace("%%", "%")
    return dict(sorted(tables.items()))


def _registered_crs(connection: "Connection", table: str | None) -> str | None:
    """The coordinate system that GDAL notes beside a SQLite table. PostGIS gives it with each shape."""
    from sqlalchemy import inspect

    if connection.dialect.name != "sqlite" or not inspect(connection).has_table("geometry_columns"):
        return None
    lookup = (
        "SELECT auth_name || ':' || auth_srid FROM geometry_columns JOIN spatial_ref_sys USING (srid) "
        "WHERE f_table_name = ? AND srid > 0"
    )
    return connection.exec_driver_sql(lookup, (table,), {"no_parameters": False}).scalar()
