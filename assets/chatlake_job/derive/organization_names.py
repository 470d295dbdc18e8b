"""organization_names: what analysts may know of an organization, since IAM grants whole tables."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..tables import ORGANIZATIONS, TABLES
from .runner import Derived, Inputs


def _names(inputs: Inputs) -> DataFrame:
    return inputs.read(ORGANIZATIONS).select("id", "name")


ORGANIZATION_NAMES = Derived(
    TABLES["organization_names"], version=1, inputs=(ORGANIZATIONS,), compute=_names
)
