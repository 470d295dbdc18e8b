"""Checks an event against the classes that OpenLineage generates from its JSON schemas."""

import cattrs
from openlineage.client import event_v2
from openlineage.client.facet_v2 import (
    column_lineage_dataset,
    data_quality_assertions_dataset,
    data_quality_metrics_input_dataset,
    output_statistics_output_dataset,
    schema_dataset,
)

Violation = cattrs.BaseValidationError

FACETS = {
    "columnLineage": column_lineage_dataset.ColumnLineageDatasetFacet,
    "dataQualityAssertions": data_quality_assertions_dataset.DataQualityAssertionsDatasetFacet,
    "dataQualityMetrics": data_quality_metrics_input_dataset.DataQualityMetricsInputDatasetFacet,
    "outputStatistics": output_statistics_output_dataset.OutputStatisticsOutputDatasetFacet,
    "schema": schema_dataset.SchemaDatasetFacet,
}


def check(event):
    """Fails on a missing or unknown property, and on a schema address that is not the client's."""
    strict = cattrs.Converter(forbid_extra_keys=True)
    for dataset in event["inputs"] + event["outputs"]:
        for kind in ("facets", "inputFacets", "outputFacets"):
            for name, facet in dataset.get(kind, {}).items():
                assert facet["_producer"]
                own = {key: value for key, value in facet.items() if not key.startswith("_")}
                assert facet["_schemaURL"] == strict.structure(own, FACETS[name])._schemaURL
    assert event["schemaURL"] == cattrs.structure(event, event_v2.RunEvent).schemaURL
