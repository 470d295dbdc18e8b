import json
import socket
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from chatlake_job import derive
from chatlake_job.publish.receiver import RECEIVER, deliver
from chatlake_job.tables import TABLES
from harness import PASSWORD

KEY = "key-marker"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.send_response(self.server.status, f"you sent {KEY}")
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.requests, server.status = [], 201
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def receiver():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def run(spark, new_job):
    """A run whose event is turned down, and that event."""
    job = new_job()
    job.write("users.csv", f"id,E-Mail,password,is_super\n1,a,{PASSWORD},t\n1,a,,t\n2,b,,maybe\n")
    with serving() as server:
        server.status = 401
        settings = {"url": server.url, "endpoint": "/team/api/v1/lineage", "auth.apiKey": KEY}
        for key, value in settings.items():
            spark.conf.set(f"{RECEIVER}.{key}", value)
        job.summary = job.run("--max-bad-rows=1")
        for key in settings:
            spark.conf.unset(f"{RECEIVER}.{key}")
    (job.request,) = server.requests
    job.event = json.loads(job.request[2])
    job.outputs = {output["name"]: output for output in job.event["outputs"]}
    return job


def test_a_run_sends_one_event_and_warns_if_it_is_turned_down(run):
    path, authorization, body = run.request
    assert (path, authorization) == ("/team/api/v1/lineage", f"Bearer {KEY}")
    assert any("401 Unauthorized; check lineageApiKey" in w for w in run.summary["warnings"])
    assert KEY not in str(run.summary) + body.decode()


def test_the_event_counts_rows(run):
    assert run.outputs.keys() == {f"{run.warehouse}/{table}" for table in TABLES}
    statistics = run.outputs[f"{run.warehouse}/users"]["outputFacets"]["outputStatistics"]
    assert statistics["rowCount"] == 1
    users = {i["name"]: i["inputFacets"] for i in run.event["inputs"]}[f"{run.raw}/users.csv"]
    assert users["dataQualityMetrics"]["rowCount"] == 3
    assert users["dataQualityMetrics"]["columnMetrics"] == {"id": {"distinctCount": 1}}
    assert users["dataQualityAssertions"]["assertions"][0]["success"] is False


def raw_origins(run, dataset, column):
    """Follows the event's edges back to the columns of files."""
    if dataset not in run.outputs:
        return {(dataset.removeprefix(f"{run.raw}/"), column)}
    edges = run.outputs[dataset]["facets"]["columnLineage"]["fields"].get(column, {})
    fields = edges.get("inputFields", [])
    return {origin for f in fields for origin in raw_origins(run, f["name"], f["field"])}


@pytest.mark.parametrize(
    ("column", "origins"),
    [
        ("users.email", {("users.csv", "E-Mail")}),
        ("users.id", {("users.csv", "id")}),
        ("users.name", set()),
        ("word_counts_global.word", {("chat_conversations.csv", "conversation")}),
        ("word_counts_by_org_role.word", {("chat_conversations.csv", "conversation")}),
        ("word_counts_by_day.word", {("chat_conversations.csv", "conversation")}),
        ("word_counts_by_day.day", {("chat_conversations.csv", "created_at")}),
    ],
)
def test_a_column_leads_back_to_its_own_column_in_a_file(run, column, origins):
    table, name = column.split(".")
    assert raw_origins(run, f"{run.warehouse}/{table}", name) == origins


def test_every_edge_starts_at_a_field_that_the_event_describes(run):
    datasets = run.event["inputs"] + run.event["outputs"]
    fields = {(d["name"], f["name"]) for d in datasets for f in d["facets"]["schema"]["fields"]}
    edges = [
        (edge["name"], edge["field"])
        for output in run.outputs.values()
        for column in output["facets"]["columnLineage"]["fields"].values()
        for edge in column["inputFields"]
    ]
    assert edges
    assert set(edges) <= fields
    assert "password" not in {field for _, field in fields}


def test_each_declared_origin_is_an_input_of_its_table():
    for derived in derive.DERIVED:
        origins = {o.split(".")[0] for column in derived.table.schema for o in column.origins}
        assert origins, derived.table.name
        assert origins <= {table.name for table in derived.inputs}, derived.table.name


@pytest.mark.each_python
@pytest.mark.skipif(sys.version_info < (3, 11), reason="OpenLineage's client needs a newer Python")
def test_the_event_is_as_the_specification_says(run):
    import specification

    specification.check(run.event)
    without_field = json.loads(json.dumps(run.event).replace('"field":', '"column":'))
    with pytest.raises(specification.Violation):
        specification.check(without_field)


def test_a_receiver_that_does_not_answer_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert "time" in deliver("{}", url, KEY, 0.05).lower()


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_redirect_is_not_followed(receiver, status):
    receiver.status = status
    assert str(status) in deliver("{}", f"{receiver.url}/api", KEY, 5)
    assert [request[0] for request in receiver.requests] == ["/api"]


def test_a_receiver_that_is_down_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        assert deliver("{}", f"http://{host}/api", KEY, 5) == f"{host}: Connection refused"


def test_a_key_that_would_break_the_header_is_neither_sent_nor_shown(receiver):
    assert KEY not in deliver("{}", receiver.url, f"{KEY}\r\nX-Other: 1", 5)
    assert receiver.requests == []
