"""The runner knows all that a derived table is made from."""

import pytest

from chatlake_job import derive
from chatlake_job.derive.runner import Derived, UndeclaredInput, refresh
from chatlake_job.options import parse_options
from chatlake_job.tables import CHATS, EXPORTS, MESSAGES, USERS


def test_every_input_is_made_before_the_table_that_reads_it():
    made = set(EXPORTS)
    for derived in derive.DERIVED:
        assert {table.name for table in derived.inputs} <= made, derived.table.name
        made.add(derived.table.name)


@pytest.mark.parametrize("way", ["read", "changed", "former", "replaced", "row_count"])
def test_an_undeclared_input_is_refused(job, way):
    derived = Derived(MESSAGES, 1, (CHATS,), compute=lambda inputs: getattr(inputs, way)(USERS))
    with pytest.raises(UndeclaredInput, match="messages does not declare users"):
        refresh(job.lake(), parse_options(job.flags()), [derived])
