"""What Spark's plans say about a query. PySpark does not wrap them, so this module uses Py4J."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any, Union

from pyspark.errors import ParseException
from pyspark.sql import DataFrame, SparkSession

from ..session import jvm
from .errors import QueryError

# Where a query's rows can come from, besides a table: no FROM, VALUES and functions such as range.
MADE_UP_ROWS = ("OneRowRelation", "UnresolvedInlineTable", "UnresolvedTableValuedFunction")
# Spark turns these into constants before there is a plan to look at.
SPECIAL_DATES = re.compile(r"'(now|today|yesterday|tomorrow)'", re.IGNORECASE)

# Spark's id of a column, a WITH's id and a place among its columns, or a view's column by name.
Node = Union[int, tuple[int, int], str]


def tables_named(spark: SparkSession, sql: str) -> set[str]:
    """Runs nothing, and raises unless the text is exactly one query."""
    # Not the session's parser, since Iceberg's extension takes any statement for a query.
    parser = jvm(spark).org.apache.spark.sql.execution.SparkSqlParser()
    statement = parser.parsePlan(sql)
    try:
        parser.parseQuery(sql)
    except ParseException:
        raise QueryError(
            "it must hold one SELECT, and no statement that changes anything"
        ) from None
    return set(_relations(statement, frozenset()))


def _relations(plan: Any, defined: frozenset[str]) -> Iterator[str]:
    """Leaves out the names that a WITH has defined by then."""
    kind, children = plan.nodeName(), _items(plan.children())
    if kind == "UnresolvedRelation":
        name = ".".join(_items(plan.multipartIdentifier())).lower()
        yield from {name} - defined
    elif not children and kind not in MADE_UP_ROWS:
        raise QueryError("it must name each table plainly, without time travel or IDENTIFIER")
    for inner in _items(plan.innerChildren()):
        yield from _relations(inner, defined)
        if kind == "UnresolvedWith":
            defined |= {inner.alias().lower()}
    for child in children:
        yield from _relations(child, defined)


def varies_by_run(sql: str, rows: DataFrame) -> bool:
    """Whether the rows depend on the clock or on chance."""
    plan = _analyzed(rows)
    clock = jvm(rows.sparkSession).org.apache.spark.sql.catalyst.trees.TreePattern.CURRENT_LIKE()
    reads_clock = bool(plan.containsPattern(clock) or SPECIAL_DATES.search(sql))
    return reads_clock or not plan.deterministic()


def column_origins(rows: DataFrame) -> list[tuple[str, ...]]:
    """For each column, the columns that its values are computed from, each as view.column."""
    plan, sources = _analyzed(rows), defaultdict[Node, set[Node]](set)
    for column, source in _edges(plan):
        sources[column].add(source)

    def origins(column: Node) -> tuple[str, ...]:
        reached, new = set[Node](), {column}
        while new:
            reached |= new
            new = {source for node in new for source in sources[node]} - reached
        return tuple(sorted(node for node in reached if isinstance(node, str)))

    return [origins(column) for column in _ids(plan.output())]


def _edges(plan: Any) -> Iterator[tuple[Node, Node]]:
    """Each of the plan's columns, with each one that it is made from."""
    kind, children, output = plan.nodeName(), _items(plan.children()), _ids(plan.output())
    if kind == "View":
        view = plan.desc().identifier().table()
        yield from zip(output, (f"{view}.{column.name()}" for column in _items(plan.output())))
        return
    for child in children + _items(plan.subqueries()):
        yield from _edges(child)
    made: list[tuple[Node, Any]]
    made = [(_id(e), e) for e in _items(plan.expressions()) if e.nodeName() == "Alias"]
    # WITH, UNION, explode and ROLLUP make a column without an alias.
    if kind == "CTERelationDef":
        made += zip(((plan.id(), n) for n in count()), _items(plan.output()))
    elif kind == "CTERelationRef":
        yield from zip(output, ((plan.cteId(), n) for n in count()))
    elif kind == "Union":
        made += (pair for child in children for pair in zip(output, _items(child.output())))
    elif kind == "Generate":
        made += ((column, plan.generator()) for column in _ids(plan.generatorOutput()))
    elif kind == "Expand":
        made += (pair for row in _items(plan.projections()) for pair in zip(output, _items(row)))
    yield from ((column, source) for column, value in made for source in _columns_in(value))


def _columns_in(expression: Any) -> Iterator[int]:
    if expression.nodeName() == "AttributeReference":
        yield _id(expression)
    elif expression.nodeName() == "ScalarSubquery":
        yield from _ids(expression.plan().output())
    else:
        for child in _items(expression.children()):
            yield from _columns_in(child)


def _analyzed(rows: DataFrame) -> Any:
    return rows._jdf.queryExecution().analyzed()


def _id(column: Any) -> int:
    return int(column.exprId().id())


def _ids(columns: Any) -> list[int]:
    return [_id(column) for column in _items(columns)]


def _items(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]
