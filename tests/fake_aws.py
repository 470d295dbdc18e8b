"""A server on this machine that stands in for SNS and Bedrock, for the runtime's real boto3."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

PUBLISHED = (
    "<PublishResponse><PublishResult><MessageId>1</MessageId></PublishResult></PublishResponse>"
)
DENIED = "<ErrorResponse><Error><Code>AuthorizationError</Code></Error></ErrorResponse>"


ANSWERS = {
    "name": lambda document: {"name": f"About {document['draft'].lower()}"},
    "brief": lambda document: {"want": document["topic"], "failure": "It fails.", "fix": "Fix it."},
    "verdict": lambda _: {"reason": "It says how.", "outcome": "helped"},
}


def tool_use(answer, stop_reason="tool_use"):
    content = [{"toolUse": {"toolUseId": "1", "name": "any", "input": answer}}]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": stop_reason,
        "usage": {"inputTokens": 1000, "outputTokens": 100, "totalTokens": 1100},
    }


def task_and_document(request):
    document = json.loads(request["messages"][0]["content"][0]["text"])
    return request["toolConfig"]["toolChoice"]["tool"]["name"], document


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/converse"):
            self.server.requests.append(request := json.loads(body))
            task, document = task_and_document(request)
            if self.server.denies:
                self.reply(403, json.dumps({"__type": "AccessDeniedException"}))
            else:
                self.reply(200, json.dumps(tool_use(self.server.answers[task](document))))
        elif self.server.denies:
            self.reply(403, DENIED)
        else:
            self.server.published.append(dict(parse_qsl(body.decode())))
            self.reply(200, PUBLISHED)

    def reply(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.published, server.requests, server.denies = [], [], False
        server.answers = dict(ANSWERS)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name, value in {
            "ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "ACCESS_KEY_ID": "dummy",
            "SECRET_ACCESS_KEY": "dummy",
            "REGION": "us-east-2",
            "EC2_METADATA_DISABLED": "true",
        }.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        try:
            yield server
        finally:
            server.shutdown()
