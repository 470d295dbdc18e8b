"""Settles whether a file's slash dates have the day or the month first."""

from __future__ import annotations

from ..refusal import Refusal
from .timestamp_format import DAY_FIRST, FORMAT_ADVICE, MONTH_FIRST, date_order

EITHER_ORDER = "either order"


class DateOrder:
    def __init__(self, pattern: str | None) -> None:
        self.of_pattern = date_order(pattern)
        self._examples: dict[str, str] = {}  # The first date of each order, for a message.

    def note(self, month_first: int | None, day_first: int | None, example: str) -> None:
        """Takes a date whose two readings differ."""
        is_either = month_first is not None and day_first is not None
        order = EITHER_ORDER if is_either else MONTH_FIRST if day_first is None else DAY_FIRST
        self._examples.setdefault(order, example)

    def is_day_first(self) -> bool:
        """Refuses a file that leaves the order open, or has both."""
        found, order = self._examples, self.of_pattern
        orders = found.keys() - {EITHER_ORDER}
        if order and orders and order not in orders:
            (other,) = orders
            raise Refusal(
                f"{found[other]} has the {other}, but timestampFormat (--timestamp-format) has the "
                f"{order}. Change one of them."
            )
        if not order and len(orders) > 1:
            raise Refusal(
                f"{found[DAY_FIRST]} has the day first, but {found[MONTH_FIRST]} has the month "
                f"first. Correct one of them. {FORMAT_ADVICE}"
            )
        if not order and not orders and found:
            raise Refusal(
                f"{found[EITHER_ORDER]} could have the day or the month first, and no value in the "
                f"file settles it. {FORMAT_ADVICE}"
            )
        return DAY_FIRST in found
