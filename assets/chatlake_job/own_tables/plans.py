"""What Spark's plans say about a query. PySpark does not wrap them, so this module uses Py4J."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pyspark.errors import ParseException
from pyspark.sql import DataFrame, SparkSession

from ..session import jvm
from .mistake import Mistake

# Where a query's rows can come from, besides a table: no FROM, VALUES and functions such as range.
MADE_UP_ROWS = ("OneRowRelation", "UnresolvedInlineTable", "UnresolvedTableValuedFunction")
# Spark turns these into constants before there is a plan to look at.
SPECIAL_DATES = re.compile(r"'(now|today|yesterday|tomorrow)'", re.IGNORECASE)


def tables_named(spark: SparkSession, sql: str) -> set[str]:
    """Runs nothing, and raises unless the text is exactly one query."""
    # Not the session's parser, since Iceberg's extension takes any statement for a query.
    parser = jvm(spark).org.apache.spark.sql.execution.SparkSqlParser()
    statement = parser.parsePlan(sql)
    try:
        parser.parseQuery(sql)
    except ParseException:
        raise Mistake("it must hold one SELECT, and no statement that changes anything") from None
    return set(_relations(statement, frozenset()))


def _relations(plan: Any, defined: frozenset[str]) -> Iterator[str]:
    """Leaves out the names that a WITH has defined by then."""
    kind, children = plan.nodeName(), _items(plan.children())
    if kind == "UnresolvedRelation":
        name = ".".join(_items(plan.multipartIdentifier())).lower()
        yield from {name} - defined
    elif not children and kind not in MADE_UP_ROWS:
        raise Mistake("it must name each table plainly, without time travel or IDENTIFIER")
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
    plan, graph = _analyzed(rows), _ColumnGraph()
    graph.add(plan)
    return [tuple(sorted(graph.origins(column))) for column in _ids(plan.output())]


class _ColumnGraph:
    """Links each of a plan's columns, by Spark's id for it, to those that it is made from."""

    def __init__(self) -> None:
        self._made_from: dict[int, set[int]] = defaultdict(set)
        self._names: dict[int, str] = {}
        self._with_columns: dict[int, list[int]] = {}

    def origins(self, column: int) -> set[str]:
        reached, new = set[int](), {column}
        while new:
            reached |= new
            new = set[int]().union(*(self._made_from[found] for found in new)) - reached
        return {self._names[found] for found in reached if found in self._names}

    def add(self, plan: Any) -> None:
        kind, children = plan.nodeName(), _items(plan.children())
        if kind == "View":
            view = plan.desc().identifier().table()
            self._names |= {_id(c): f"{view}.{c.name()}" for c in _items(plan.output())}
            return
        for child in children + _items(plan.subqueries()):
            self.add(child)
        for alias in _items(plan.expressions()):
            if alias.nodeName() == "Alias":
                self._made_from[_id(alias)].update(_columns_in(alias))
        if kind == "CTERelationDef":
            self._with_columns[plan.id()] = _ids(plan.output())
        for column, source in self._unnamed_links(plan, kind, children):
            self._made_from[column].add(source)

    def _unnamed_links(
        self, plan: Any, kind: str, children: list[Any]
    ) -> Iterator[tuple[int, int]]:
        """The steps that make a column without an alias: WITH, UNION, explode and ROLLUP."""
        if kind == "CTERelationRef":
            yield from zip(_ids(plan.output()), self._with_columns.get(plan.cteId(), ()))
        elif kind == "Union":
            for child in children:
                yield from zip(_ids(plan.output()), _ids(child.output()))
        elif kind == "Generate":
            for column in _ids(plan.generatorOutput()):
                yield from ((column, source) for source in _columns_in(plan.generator()))
        elif kind == "Expand":
            for projection in _items(plan.projections()):
                for column, value in zip(_ids(plan.output()), _items(projection)):
                    yield from ((column, source) for source in _columns_in(value))


def _columns_in(expression: Any) -> Iterator[int]:
    kind = expression.nodeName()
    if kind == "AttributeReference":
        yield _id(expression)
    elif kind == "ScalarSubquery":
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
