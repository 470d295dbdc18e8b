"""How the runtime's build gets its model. A server on this machine stands in for the hub."""

import importlib.util
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import ASSETS

_spec = importlib.util.spec_from_file_location("build", ASSETS / "build-topic-runtime.py")
build = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(build)


class Hub(BaseHTTPRequestHandler):
    """Serves each file that it has as its own path, after the faults that it is given."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "silence":
            self.rfile.read()
        elif fault == "outage":
            self.send_error(503)
        elif not self.path.endswith(self.server.files):
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(self.path)))
            self.end_headers()
            self.wfile.write(self.path.encode()[: 3 if fault == "cut off" else None])


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.faults = ("/tokenizer.json", "/onnx/model.onnx"), []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(build, "PAUSE_SECONDS", 0)
        yield server
        server.shutdown()


def fetch(model, folder):
    build.fetch_model(model, folder, folder)
    return (folder / "model.onnx").read_text()


def test_a_model_comes_from_its_revision(hub, tmp_path):
    assert fetch("team/model@v2", tmp_path) == "/team/model/resolve/v2/onnx/model.onnx"


def test_a_folders_quantized_model_is_preferred(tmp_path):
    (tmp_path / "my model" / "onnx").mkdir(parents=True)
    for name in ("tokenizer.json", "model.onnx", "onnx/model_quantized.onnx"):
        (tmp_path / "my model" / name).write_text(name)
    assert fetch(str(tmp_path / "my model"), tmp_path) == "onnx/model_quantized.onnx"


def test_a_download_outlasts_an_outage_a_silence_and_a_cut(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "TIMEOUT_SECONDS", 2)
    hub.files += ("/onnx/model_quantized.onnx",)
    hub.faults = ["outage", "silence", "cut off"]
    assert fetch("team/model", tmp_path) == "/team/model/resolve/main/onnx/model_quantized.onnx"


def test_a_long_outage_does_not_change_the_model(hub, tmp_path):
    hub.faults = ["outage"] * build.ATTEMPTS
    with pytest.raises(SystemExit, match=r"Could not fetch .*model_quantized"):
        fetch("team/model", tmp_path)


def test_the_default_model_must_have_its_checksums(hub, tmp_path):
    hub.files += ("/model.safetensors",)
    with pytest.raises(SystemExit, match="pinned checksum"):
        build.fetch_pinned(*build.MULTILINGUAL, tmp_path)


def test_a_model_without_onnx_is_refused_with_the_way_out(hub, tmp_path):
    hub.files = ("/tokenizer.json",)
    with pytest.raises(SystemExit, match=r"(?s)model\.onnx.*topics false"):
        fetch("team/model", tmp_path)
