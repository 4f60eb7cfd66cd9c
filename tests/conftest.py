import logging
import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """The tests and the processes that they start leave the user's cache of int8 graphs alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPANCOREF_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def coref_data():
    if not os.environ.get("COREF_DATA"):
        pytest.skip("set COREF_DATA to the folder of corpora")
    return Path(os.environ["COREF_DATA"])


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    """A tiny RoBERTa with random weights, saved with its tokenizer."""
    from tiny import save_encoder

    return save_encoder("roberta", tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    from tiny import make_model

    make_model(head_type="long").save_pretrained(folder := tmp_path_factory.mktemp("checkpoint"))
    return folder


@pytest.fixture(scope="session")
def tiny_adapter(encoder_folder, tmp_path_factory):
    """A scrambled head and random LoRA matrices over `encoder_folder`."""
    import torch
    from tiny import make_model

    from spancoref.model.modeling_coref import CorefModel
    from spancoref.runtime.adapter import Adapter, fingerprint

    scrambled = make_model(head_type="long", encoder_name=str(encoder_folder))
    model = CorefModel.from_encoder(str(encoder_folder), scrambled.config)
    tensors = {f"head.{name}": tensor for name, tensor in scrambled.head.state_dict().items()}
    for name, layer in model.encoder.named_modules(prefix="encoder"):
        if isinstance(layer, torch.nn.Linear):
            tensors[f"{name}.lora_A"] = 0.1 * torch.randn(2, layer.in_features)
            tensors[f"{name}.lora_B"] = 0.1 * torch.randn(layer.out_features, 2)
    Adapter(model.config, tensors, fingerprint(model.encoder)).write(folder := tmp_path_factory.mktemp("adapter"))
    return folder


@pytest.fixture(scope="session")
def bundled():
    """The bundled model in fp32. Its encoder is downloaded on first use."""
    import spancoref

    return spancoref.load(precision="fp32")


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    from spancoref.cli import main

    folder = tmp_path_factory.mktemp("exported") / "english"
    with pytest.raises(SystemExit, match="^0$"):
        main(["export", str(folder)])
    return folder


@pytest.fixture
def cli(capfd):
    """Runs the command line in this process, and gives (exit status, stdout, stderr)."""
    from spancoref.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        code = exit.value.code
        return (1, out, err + code + "\n") if isinstance(code, str) else (code, out, err)

    return run


@pytest.fixture
def library_log(monkeypatch):
    """Sends Transformers' log to this test's stderr. Its own handler keeps the stream that it found on import."""
    from transformers.utils.logging import get_logger

    monkeypatch.setattr(get_logger(), "handlers", [logging.lastResort])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The stand-in for the Hub, with an empty cache. This process and those that it starts talk to it alone."""
    import huggingface_hub
    from hub_server import WRITE_TOKEN, Hub

    server, home = Hub(), tmp_path / "hf-home"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    settings = {"HF_HUB_CACHE": str(home / "hub"), "HF_TOKEN_PATH": str(home / "token"), "HF_HUB_DISABLE_XET": "1"}
    for name, value in {**settings, "HF_HOME": home, "HF_ENDPOINT": server.address, "HF_TOKEN": WRITE_TOKEN}.items():
        monkeypatch.setenv(name, str(value))
    # The libraries read those variables when they were imported.
    template = server.address + "/{repo_id}/resolve/{revision}/{filename}"
    settings |= {"ENDPOINT": server.address, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_OFFLINE": False}
    for name, value in settings.items():
        monkeypatch.setattr(huggingface_hub.constants, name, value)
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.address)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)

    client, elsewhere = type(huggingface_hub.get_session()), []

    def send_to_stand_in(self, request, send=client.send, **options):
        if request.url.host != "127.0.0.1":
            elsewhere.append(request.url)
            raise RuntimeError(f"a request for {request.url}")
        return send(self, request, **options)

    monkeypatch.setattr(client, "send", send_to_stand_in)
    yield server
    server.shutdown()
    server.server_close()
    assert not elsewhere
