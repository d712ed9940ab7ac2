import pytest
from click.testing import CliRunner
from hypothesis import settings

from clustty.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """Keeps the explorer's recent jobs out of the real home folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def clustty():
    """Runs a command in this process and checks its exit status."""

    def run(*words, status=0, stdin=None):
        result = CliRunner().invoke(main, [str(word) for word in words], input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def pytest_make_parametrize_id(val, argname):
    """Keeps bytes out of test ids: archives hold the time, and parallel workers must collect the same ids."""
    return argname if isinstance(val, bytes) else None
