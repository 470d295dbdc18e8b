"""The job's own OpenLineage event, with the column lineage that the listener cannot see."""

from __future__ import annotations

import json
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..intake import RawFile
from ..session import jvm
from ..sync import Landing
from ..sync.assembly import ASSEMBLED_FROM
from ..tables import CHAT_RECORDS, CHATS, EXPORTS, TEXT, Column, Export, Table
from . import receiver

PRODUCER = "urn:chatlake:job"
SPEC = "https://openlineage.io/spec"
LOGGER = "chatlake.OpenLineage"
# An export with more files and folders at the top of the raw location is named by that location.
MOST_DATASETS = 4


@dataclass(frozen=True)
class RawDataset:
    """A file, or a folder of files."""

    export: Export
    location: str
    fields: dict[str, set[str]]  # For each column that it fills, its own names for that column.


def publish_lineage(lake: Lake, landing: Landing) -> list[str]:
    """Logs the event and sends it. Returns a warning if a receiver did not get it."""
    event = json.dumps(_event(lake, landing))
    jvm(lake.spark).org.slf4j.LoggerFactory.getLogger(LOGGER).info(event)
    cause = receiver.send(lake.spark, event)
    return [f"the lineage event was not delivered: {cause}"] if cause else []


def _event(lake: Lake, landing: Landing) -> Json:
    conf = lake.spark.conf
    application = conf.get("spark.openlineage.appName", None) or "chatlake"
    raw = [dataset for export in EXPORTS.values() for dataset in _raw_datasets(landing, export)]
    return {
        "eventType": "COMPLETE",
        "eventTime": datetime.now(timezone.utc).isoformat(),
        "producer": PRODUCER,
        "schemaURL": f"{SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent",
        "run": {"runId": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{PRODUCER}:{lake.run_id}"))},
        "job": {
            "namespace": conf.get("spark.openlineage.namespace", None) or "default",
            "name": f"{application}.summary",
        },
        "inputs": [_input(lake, dataset, landing, raw) for dataset in raw],
        "outputs": [_output(lake, table, raw) for table in lake.tables.values() if table.schema],
    }


def _raw_datasets(landing: Landing, export: Export) -> list[RawDataset]:
    files = [file for file in landing.files.listing.files if file.export is export]
    is_crowded = len({_top(file) for file in files}) > MOST_DATASETS
    fields: dict[str, dict[str, set[str]]] = {}
    for file in files:
        location = file.uri.removesuffix(file.name) + ("" if is_crowded else _top(file))
        known = fields.setdefault(location.rstrip("/"), defaultdict(set))
        for column, field in landing.notes[file.name].fields.items():
            known[column].add(field)
    return [RawDataset(export, location, dict(known)) for location, known in fields.items()]


def _top(file: RawFile) -> str:
    return file.name.partition("/")[0]


def _input(lake: Lake, dataset: RawDataset, landing: Landing, raw: Sequence[RawDataset]) -> Json:
    names = dict.fromkeys(name for names in dataset.fields.values() for name in sorted(names))
    schema = _facet("1-2-0/SchemaDatasetFacet", fields=[{"name": name} for name in names])
    described = {**_dataset(dataset.location), "facets": {"schema": schema}}
    # The counts are the whole export's.
    export, changes = dataset.export, landing.changes.get(dataset.export.name)
    if changes and sum(other.export is export for other in raw) == 1:
        notes = (landing.notes[f.name] for f in landing.files.listing.files if f.export is export)
        described["inputFacets"] = {
            "dataQualityMetrics": _facet(
                "1-0-3/DataQualityMetricsInputDatasetFacet",
                rowCount=sum(note.records for note in notes),
                columnMetrics={"id": {"distinctCount": lake.row_count(export)}},
            ),
            "dataQualityAssertions": _facet(
                "1-2-0/DataQualityAssertionsDatasetFacet",
                assertions=[{"assertion": "no_bad_rows", "success": not changes.rejected}],
            ),
        }
    return described


def _output(lake: Lake, table: Table, raw: Sequence[RawDataset]) -> Json:
    metadata = lake.metadata(table)
    fields = [{"name": c.name, "type": c.type, "description": c.description} for c in table.schema]
    origins = {column.name: _origins(lake, table, column, raw) for column in table.schema}
    lineage = {name: {"inputFields": found} for name, found in origins.items() if found}
    statistics = _facet(
        "1-0-2/OutputStatisticsOutputDatasetFacet",
        rowCount=metadata.total("records"),
        size=metadata.total("files-size"),
        fileCount=metadata.total("data-files"),
    )
    return {
        **_dataset(metadata.location),
        "facets": {
            "schema": _facet("1-2-0/SchemaDatasetFacet", fields=fields),
            "columnLineage": _facet("1-2-0/ColumnLineageDatasetFacet", fields=lineage),
        },
        "outputFacets": {"outputStatistics": statistics},
    }


def _origins(lake: Lake, table: Table, column: Column, raw: Sequence[RawDataset]) -> list[Json]:
    is_copy = column.type == TEXT and table.name != CHAT_RECORDS.name
    origins = column.origins
    if table.name == CHATS.name and any(dataset.export is CHAT_RECORDS for dataset in raw):
        origins = tuple(
            f"{CHAT_RECORDS.name}.{name}" for name in ASSEMBLED_FROM.get(column.name, ())
        )
    from_files = [
        _input_field(dataset.location, field, is_copy)
        for dataset in raw
        if dataset.export.name == table.name
        for ours, fields in dataset.fields.items()
        if ours.partition(".")[0] == column.name  # A kept field is named attributes.NAME.
        for field in sorted(fields)
    ]
    from_tables = [
        _input_field(lake.metadata(lake.tables[name]).location, field, column.is_copy)
        for name, field in (origin.split(".") for origin in origins)
    ]
    return from_files + from_tables


def _input_field(location: str, field: str, is_copy: bool) -> Json:
    how = {"type": "DIRECT", "subtype": "IDENTITY" if is_copy else "TRANSFORMATION"}
    return {**_dataset(location), "field": field, "transformations": [how]}


def _dataset(location: str) -> Json:
    """Names a location as the listener does, so that both describe the same datasets."""
    scheme, found, rest = location.partition("://")
    if not found or scheme == "file":
        return {"namespace": "file", "name": rest or location.removeprefix("file:")}
    bucket, _, key = rest.partition("/")
    return {"namespace": f"{scheme}://{bucket}", "name": key or "/"}


def _facet(schema: str, **fields: object) -> Json:
    name = schema.partition("/")[2]
    url = f"{SPEC}/facets/{schema}.json#/$defs/{name}"
    return {"_producer": PRODUCER, "_schemaURL": url, **fields}
