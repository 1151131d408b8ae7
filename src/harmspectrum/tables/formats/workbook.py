"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook

from harmspectrum.errors import InputError, listing
from harmspectrum.tables.cells import as_text
from harmspectrum.tables.formats.header import check_header, find_header, no_header
from harmspectrum.tables.formats.limits import check_size
from harmspectrum.tables.formats.rows import rows_below
from harmspectrum.tables.names import Required


def read_workbook(data: bytes, required: Required, path: Path) -> tuple[pa.Table, int]:
    """Read the one sheet that holds the required columns."""
    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive:
        check_size(sum(member.file_size for member in archive.infolist()), path)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found = [
        (header, sheet)
        for sheet in map(book.get_sheet_by_name, book.sheet_names)
        if sheet.height and (header := find_header(_sheet_rows(sheet), required))
    ]
    if not found:
        raise no_header(path)
    if len(complete := [sheet.name for header, sheet in found if not header.missing]) > 1:
        raise InputError(
            f"{path}: the sheets {listing(complete)} could each be the table. "
            "Join them, or save the right one as a file of its own."
        )
    header, sheet = min(found, key=lambda pair: pair[0].rank)
    check_header(header, required, path)
    if archive and "xl/workbook.xml" in archive.namelist():
        _check_formulas(archive, sheet.name, path)
    return rows_below(header, _sheet_rows(sheet), path), header.row + 1


def _sheet_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """Yield a sheet's rows from the top. A cell merged down several rows is read in each."""
    left = sheet.start[1] if sheet.start else 0
    continued: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for at in range(top + 1, bottom + 1):
            continued.setdefault(at, []).append(column - left)
    above: list[str] = []
    for at, values in enumerate(sheet.iter_rows()):
        row = list(map(as_text, values))
        if at in continued and any(row):
            for column in continued[at]:
                if 0 <= column < len(row):
                    row[column] = row[column] or above[column]
        above = row if any(row) or at not in continued else above
        yield row


def _check_formulas(archive: ZipFile, sheet: str, path: Path) -> None:
    """Refuse `#N/A` and formulas without a saved result, which calamine would read as empty."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in attributes.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    failed = rb'[^>]* t="e"'
    # A formula of type "str" with an empty value has been calculated, to empty text.
    not_calculated = rb'(?![^>]* t="str")[^>]*><f[^<]*(?:</f>|/>)(?:<v ?/>|<v></v>)?</c>'
    if cell := re.search(rb'<c r="([A-Z]+)(\d+)"(?:%b|%b)' % (failed, not_calculated), xml):
        raise InputError(
            f"{path}, row {cell[2].decode()}: the cell in column {cell[1].decode()} holds an error "
            "or a formula with no saved result. Mend or clear it, and save from the spreadsheet."
        )
