import os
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
def fake_hub(monkeypatch, tmp_path):
    """Stands in for `HfApi`, and copies what would be uploaded to `fake_hub.folders[repo_type, repo_id]`."""
    import shutil
    from types import SimpleNamespace

    import huggingface_hub
    from huggingface_hub.utils import filter_repo_objects

    hub = SimpleNamespace(created={}, folders={}, variables={})

    class FakeApi:
        def __init__(self, token=None):
            pass

        def create_repo(self, repo_id, *, repo_type, private, exist_ok, space_sdk):
            repo_id = repo_id if "/" in repo_id else f"someone/{repo_id}"
            hub.created[repo_type, repo_id] = {"private": private, "sdk": space_sdk}
            return SimpleNamespace(repo_id=repo_id)

        def upload_folder(self, *, repo_id, repo_type, folder_path, revision, ignore_patterns):
            assert (repo_type, repo_id) in hub.created
            target = hub.folders[repo_type, repo_id] = tmp_path / "hub" / repo_type / repo_id
            names = [str(file.relative_to(folder_path)) for file in Path(folder_path).rglob("*") if file.is_file()]
            for name in filter_repo_objects(names, ignore_patterns=ignore_patterns):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(Path(folder_path) / name, target / name)

        def add_space_variable(self, repo_id, key, value):
            hub.variables[repo_id, key] = value

    monkeypatch.setattr(huggingface_hub, "HfApi", FakeApi)
    return hub
