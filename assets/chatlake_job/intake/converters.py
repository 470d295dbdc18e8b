"""A converter turns one record into any number of others. Users may add their own."""

from __future__ import annotations

import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from os.path import abspath
from types import ModuleType
from typing import Any

from py4j.protocol import Py4JJavaError

from ..refusal import Refusal
from ..storage import Storage
from .files import MAX_RECORD_BYTES, OpenFile, Record
from .values import as_json_value, shown

Values = dict[str, Any]
Converter = Callable[[Values], Iterable[Values]]

SKIPPED = "records skipped, as they hold no chat's text"
MODULE = "chatlake_converter"


class ConverterError(Exception):
    """Makes a bad row."""


@dataclass(frozen=True)
class UsersConverter:
    """It holds the file's text, so that it reaches the executors with their tasks."""

    name: str
    code: str

    def __call__(self, record: Values) -> list[Values]:
        try:
            result = _function(self)(record) or ()
            records = [as_json_value(r) for r in ([result] if isinstance(result, dict) else result)]
        except (Exception, SystemExit) as error:
            detail = shown(Record(0, record), str(error))
            raise ConverterError(f"{self.failure(error)}: {detail}") from None
        if not all(isinstance(converted, dict) for converted in records):
            raise ConverterError(f"the converter {self.name} gave something that is not a dict")
        return records

    def failure(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" in line {frame.lineno}" for frame in frames if frame.filename == self.name]
        return f"the converter {self.name} raised {type(error).__name__}{''.join(lines[-1:])}"


def read_converter(storage: Storage, location: str) -> UsersConverter:
    try:
        code = storage.read(location if "://" in location else abspath(location))
    except Py4JJavaError as error:
        cause = error.java_exception.toString()
        raise Refusal(f"could not read the converter {location}: {cause}") from None
    converter = UsersConverter(location.rpartition("/")[2], code.removeprefix("\ufeff"))
    try:
        _function(converter)
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal(f"{converter.failure(error)}: {error}") from None
    return converter


@cache
def _function(converter: UsersConverter) -> Callable[[Values], Any]:
    module = sys.modules[MODULE] = ModuleType(MODULE)
    exec(compile(converter.code, converter.name, "exec", dont_inherit=True), vars(module))
    functions = {
        name: function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == MODULE and not name.startswith("_")
    }
    if "convert" not in functions and len(functions) != 1:
        raise Refusal(f"the converter {converter.name} must define a function convert(record).")
    return functions.get("convert") or functions.popitem()[1]


def converted(
    file: OpenFile, converters: Sequence[Converter], records: Iterable[Record]
) -> Iterator[Record]:
    """Applies the converters in turn. Each result gets a number of its own within the file."""
    number = 0
    for raw in records:
        results, error = [raw.values], raw.error
        try:
            for convert in converters if not error and raw.size <= MAX_RECORD_BYTES else ():
                results = [result for values in results for result in convert(values)]
        except ConverterError as failure:
            results, error = [{}], str(failure)
        if not results:
            file.notes.count(SKIPPED)
            file.skipped.see(raw.values)
        if len(results) == 1 and results[0] is raw.values and number < raw.number:  # As most are.
            number = raw.number
            yield raw
            continue
        size = raw.size if len(results) == 1 else 0
        for values in results:
            number = max(number + 1, raw.number)
            origin = f" (it comes from the file's record {raw.number})" * (number != raw.number)
            yield Record(number, values, size, error and error + origin, origin + raw.advice)
