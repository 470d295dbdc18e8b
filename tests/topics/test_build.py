"""How the runtime's build gets its model. A folder stands in for the hub."""

import runpy

import pytest

from harness import ASSETS

BUILD = runpy.run_path(str(ASSETS / "build-topic-runtime.py"))


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", (tmp_path / "hub").as_uri())

    def fetch(model, folder, files=("tokenizer.json", "onnx/model.onnx")):
        for name in files:
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(name)
        BUILD["fetch_model"](model, tmp_path / "built", tmp_path)
        return (tmp_path / "built" / "model.onnx").read_text()

    return fetch


def test_a_model_comes_from_its_revision(fetch):
    assert fetch("team/model@v2", "hub/team/model/resolve/v2") == "onnx/model.onnx"


def test_a_folders_quantized_model_is_preferred(fetch, tmp_path):
    files = ("tokenizer.json", "model.onnx", "onnx/model_quantized.onnx")
    assert fetch(str(tmp_path / "my model"), "my model", files) == "onnx/model_quantized.onnx"


def test_the_default_model_must_have_its_checksums(fetch):
    model, revision = BUILD["DEFAULT_MODEL"], BUILD["DEFAULT_REVISION"]
    with pytest.raises(SystemExit, match="pinned checksums"):
        fetch(model, f"hub/{model}/resolve/{revision}")


def test_a_model_without_onnx_is_refused_with_the_way_out(fetch):
    with pytest.raises(SystemExit, match=r"(?s)model\.onnx.*topics false"):
        fetch("team/model", "hub/team/model/resolve/main", ["tokenizer.json"])
