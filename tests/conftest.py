"""Every test, and every process that one starts, has a loopback server for its Hub and a cache of its own."""

import os
import tempfile

import pytest

from .hub_server import TOKEN, Hub

# The Hugging Face libraries read these once, on import, so a fixture would set them too late.
_HUB = Hub()
_HOME = tempfile.TemporaryDirectory(prefix="hanpane-tests-", ignore_cleanup_errors=True)
for _name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_", "TRANSFORMERS_"))]:
    del os.environ[_name]
os.environ.update(
    HF_ENDPOINT=_HUB.url,
    HF_HOME=_HOME.name,
    HF_TOKEN=TOKEN,
    HF_HUB_DISABLE_XET="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    NO_PROXY="127.0.0.1",
    no_proxy="127.0.0.1",
)


@pytest.fixture
def hub(monkeypatch):
    """An empty Hub, whose user is "tester". See `hub_server.Hub`."""
    # Or `load_dataset` asks the dataset viewer, on another host. A subprocess that loads a dataset must set this too.
    monkeypatch.setattr("datasets.config.USE_PARQUET_EXPORT", False)
    _HUB.reset()
    return _HUB


def pytest_unconfigure():
    _HOME.cleanup()
