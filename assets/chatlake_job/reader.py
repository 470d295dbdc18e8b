"""Reads an export's files, through Spark's CSV reader, into records of one shape."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from pyspark.sql import Column, DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F

from .layout import PASSWORD, REPLACEMENT, Layout
from .options import Options
from .sources import Source
from .storage import hadoop_options
from .tables import Export
from .verdict import BOOLEANS, MAX_RECORD_BYTES, Shape

# monotonically_increasing_id counts a partition's rows in this many low bits.
POSITION_BITS = 33
# The parser allocates room for this many in advance.
MAX_FIELDS = 100_000


@dataclass(frozen=True)
class _Kind:
    """What files must have in common to share one scan."""

    layout: Layout
    depth: int
    may_be_large: bool


def read(
    spark: SparkSession, export: Export, files: Sequence[tuple[Source, Layout]], options: Options
) -> DataFrame:
    """One row for each record from the header down."""
    scans = defaultdict(list)
    for source, layout in files:
        kind = _Kind(layout, source.name.count("/") + 1, may_be_large(source))
        scans[kind].append(source.entry.uri)
    frames = [
        _records(
            _scan(spark, kind, uris, options.encoding),
            export,
            kind.layout,
            options.timestamp_format,
        )
        for kind, uris in scans.items()
    ]
    return reduce(DataFrame.unionByName, frames)


def may_be_large(source: Source) -> bool:
    """Whether the file could hold a record over the limit."""
    return source.is_compressed or source.entry.size > MAX_RECORD_BYTES


def read_lines(spark: SparkSession, sources: Sequence[Source]) -> DataFrame:
    """The files' lines, undecoded, with the path of each."""
    lines = _reader(spark, sources[0].entry.uri).text([source.entry.uri for source in sources])
    return lines.select(_path().alias("path"), F.col("value").cast("binary").alias("line"))


def _reader(spark: SparkSession, uri: str) -> DataFrameReader:
    # The paths are files' real names, in which [, * and = mean nothing.
    return spark.read.options(__globPaths__=False, recursiveFileLookup=True, **hadoop_options(uri))


def _path() -> Column:
    return F.expr("url_decode(replace(input_file_name(), '+', '%2B'))")


def _scan(spark: SparkSession, kind: _Kind, uris: list[str], encoding: str) -> DataFrame:
    layout = kind.layout
    # Spark forgives broken quoting in silence, and hands over a record's own text only when the
    # record does not fit the schema. One column too many gets us that text, to check it strictly.
    fields = ", ".join(f"c{index} string" for index in range(len(layout.header) + 1))
    # The parser's error quotes the text that overflowed, so it may not see passwords.
    limit = MAX_RECORD_BYTES if kind.may_be_large and not layout.has_password else -1
    rows = _reader(spark, uris[0]).csv(
        uris,
        schema=f"{fields}, text string",
        columnNameOfCorruptRecord="text",
        sep=layout.separator,
        # Left to detect CRLF, the parser would join the lines that end in LF alone.
        lineSep=None if layout.line_end == "\r" else "\n",
        encoding=encoding,
        multiLine=True,
        escape='"',
        ignoreLeadingWhiteSpace=layout.spaced,
        maxCharsPerColumn=limit,
        maxColumns=MAX_FIELDS,
    )
    position = F.monotonically_increasing_id().bitwiseAND((1 << POSITION_BITS) - 1)
    return rows.select(
        "*",
        F.substring_index(_path(), "/", -kind.depth).alias("file"),
        (position - layout.header_position).alias("record"),
    )


def _records(
    rows: DataFrame, export: Export, layout: Layout, timestamp_format: str | None
) -> DataFrame:
    cells = [f"c{index}" for index in range(len(layout.header) + 1)]
    # Only a record of exactly one field too many fits the schema, and so comes without its text.
    text = F.coalesce("text", F.concat_ws(layout.separator, *cells))
    separator = _literal(layout.separator)
    # The short cell is asked first, since a pattern decodes all of the text that it is given.
    lacks_id = ~F.coalesce(F.col(f"c{layout.position('id')}"), F.lit("")).rlike(r"\w")
    is_blank = lacks_id & text.rlike(rf'\A(?:[\s{separator}]|""(?!"))*+\z')
    typed = [_cell(layout, name) for name in export.typed_columns]
    replaced = text.contains(REPLACEMENT)
    return rows.where((F.col("record") >= 0) & ~is_blank).select(
        "file",
        "record",
        _shape(layout).alias("shape"),
        *(_cell(layout, name).alias(name) for name in export.text_columns),
        F.array(*typed).alias("typed"),
        F.array(*(_formatted(cell, timestamp_format) for cell in typed)).alias("formatted"),
        F.lit(layout.has_password).alias("has_password"),
        _password_is_astray(layout).alias("password_is_astray"),
        F.when(replaced, F.regexp_count(text, F.lit(REPLACEMENT))).alias("replacements"),
        F.when(replaced, _first_replaced_column(export, layout)).alias("replaced_column"),
    )


def _cell(layout: Layout, column: str) -> Column:
    position = layout.position(column)
    if position is None:
        return F.lit(None).cast("string")
    cell = F.col(f"c{position}")
    if position == len(layout.header) - 1:
        ends_in_crlf = cell.endswith("\r") & ~F.col("text").endswith('\r"')
        cell = F.when(ends_in_crlf, F.left(cell, F.length(cell) - 1)).otherwise(cell)
    if layout.line_end == "\r\n":
        cell = F.replace(cell, F.lit("\r\n"), F.lit("\n"))
    return F.when(~cell.isin("", "\\N"), cell)


def _shape(layout: Layout) -> Column:
    separator = _literal(layout.separator)
    padding = rf"[\s&&[^{separator}]]*+"
    # Java matches this faster than the possessive form, which means the same.
    no_quotes = '(?>[^"]*)'
    field = rf'(?:"{no_quotes}(?:""{no_quotes})*+"{padding}|(?!")[^{separator}]*+)'
    field = padding + field if layout.spaced else field

    def has_more_fields(count: str) -> Column:
        return F.col("text").rlike(rf"\A[\r\n]*+{field}(?:{separator}{field}){count}+\z")

    names_id = F.col(f"c{layout.position('id')}").rlike(r"(?i)\A[\W_]*i[\W_]*d[\W_]*\z")
    is_header = (F.col("record") == 0) & names_id & F.isnull(f"c{len(layout.header)}")
    return (
        F.when(is_header, Shape.HEADER.value)
        .when(F.octet_length("text") > MAX_RECORD_BYTES, Shape.TOO_LARGE.value)
        .when(has_more_fields(f"{{{len(layout.header) - 1}}}"), Shape.ROW.value)
        .when(F.col("text").isNull() | has_more_fields("*"), Shape.WRONG_WIDTH.value)
        .otherwise(Shape.BROKEN_QUOTE.value)
    )


def _formatted(cell: Column, timestamp_format: str | None) -> Column:
    if not timestamp_format:
        return F.lit(None).cast("bigint")
    return F.unix_micros(F.try_to_timestamp(F.trim(cell), F.lit(timestamp_format)))


def _password_is_astray(layout: Layout) -> Column:
    """Whether a password's cell holds what belongs in another, such as a boolean or a date."""
    misplaced = rf"(?i)\A\s*(?:{'|'.join(BOOLEANS)}|null|\\N|\d+[-/. ].*|.*@.*\..*)?\s*\z"
    cells = (F.col(f"c{index}") for index, key in enumerate(layout.keys) if PASSWORD in key)
    return reduce(or_, (cell.isNull() | cell.rlike(misplaced) for cell in cells), F.lit(False))


def _first_replaced_column(export: Export, layout: Layout) -> Column:
    columns = [(name, F.col(f"c{layout.position(name)}")) for name in layout.known(export)]
    return F.coalesce(*(F.when(cell.contains(REPLACEMENT), name) for name, cell in columns))


def _literal(character: str) -> str:
    return rf"\x{{{ord(character):x}}}"
