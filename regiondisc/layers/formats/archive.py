"""Zip and gzip files. Members are read into memory, so their names never become paths."""

import gzip
import io
import zipfile
import zlib
from functools import partial

from ...errors import InputError
from ..limits import MAX_FILE_BYTES, check_file, check_unpacked
from ..sources import File, in_memory

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    """A zip archive within the limit on unpacked size. No member yields more than its declared size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGED as error:
        raise _damaged(name, error) from error
    check_unpacked(name, sum(member.file_size for member in archive.infolist()))
    return archive


def zip_members(archive: zipfile.ZipFile) -> list[File]:
    """An archive's files, without the hidden ones that operating systems add."""
    files = [
        File(each.filename, partial(_read, archive, each))
        for each in archive.infolist()
        if each.filename[-1:] not in "/\\"
    ]
    return [
        file
        for file in files
        if not file.path.name.startswith((".", "~$")) and "__MACOSX" not in file.path.parts
    ]


def gunzip(name: str, content: bytes) -> File:
    """The file inside a gzip file."""
    try:
        inner = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except _DAMAGED as error:
        raise _damaged(name, error) from error
    check_file(name.removesuffix(".gz"), len(inner))
    return in_memory(name.removesuffix(".gz"), inner)


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_file(member.filename, member.file_size)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGED as error:
        raise _damaged(member.filename, error) from error


def _damaged(name: str, error: Exception) -> InputError:
    cause = "it has a password" if "password" in str(error) else "it is damaged or cut short"
    return InputError(
        f"{name!r} cannot be unpacked: {cause}. Download or pack it again, or give the files inside."
    )
