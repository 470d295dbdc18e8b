"""What is wrong with one file, in a line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

LONGEST_MESSAGE = 400


class QueryError(Exception):
    """Stops one table and those that read it, and no other."""


@contextmanager
def as_query_errors() -> Iterator[None]:
    try:
        yield
    except PySparkException as error:
        raise QueryError(_first_line(str(error))) from error
    except Py4JJavaError as error:
        cause = error.java_exception
        while cause.getCause():
            cause = cause.getCause()
        raise QueryError(_first_line(cause.getMessage() or cause.toString())) from error


def _first_line(message: str) -> str:
    """The rest is a plan or a stack trace."""
    return message.strip().partition("\n")[0][:LONGEST_MESSAGE].rstrip(" .;:")
