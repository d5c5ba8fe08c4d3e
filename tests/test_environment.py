"""Creating .venv, and installing into one that is there without ever deleting it."""

import subprocess
import sys
import venv

import pytest

from tools import environment


@pytest.fixture
def ensure(tmp_path, monkeypatch):
    """`ensure` on real environments, with a stand-in for pip. Returns the modules that it ran."""
    ran = []

    def ensure(folder="env", requirements="a==1", pip_status=0):
        def call(command, cwd=None):
            ran.append(command[2])
            if command[2] == "venv":
                venv.create(
                    command[-1], symlinks=sys.platform != "win32", clear="--clear" in command
                )
            return pip_status if command[2] == "pip" else 0

        ran.clear()
        monkeypatch.setattr(subprocess, "call", call)
        (tmp_path / "requirements.txt").write_text(requirements)
        environment.ensure(tmp_path / folder, sys.executable, tmp_path / "requirements.txt")
        return [module for module in ran if module != "ensurepip"]

    return ensure


def test_installs_only_when_something_changed(ensure):
    assert ensure() == ["venv", "pip"]
    assert ensure() == []
    assert ensure(requirements="a==2") == ["pip"]


def test_a_hand_made_environment_is_installed_into(ensure, tmp_path):
    venv.create(tmp_path / "env", symlinks=sys.platform != "win32")
    (tmp_path / "env" / "mine").touch()
    assert ensure() == ["pip"]
    assert (tmp_path / "env" / "mine").exists()


def test_a_failed_update_is_tried_again_in_place(ensure):
    ensure()
    with pytest.raises(SystemExit, match="install failed"):
        ensure(requirements="a==2", pip_status=1)
    assert ensure() == ["pip"]


def test_one_that_cannot_work_is_left_for_its_owner_to_delete(ensure, tmp_path):
    ensure()
    moved = (tmp_path / "env").rename(tmp_path / "moved")
    with pytest.raises(SystemExit, match="moved or copied.*Delete the folder .*moved"):
        ensure("moved")
    environment.python_in(moved.rename(tmp_path / "env")).unlink()
    with pytest.raises(SystemExit, match="no working Python.*Delete the folder .*env"):
        ensure()
    assert (tmp_path / "env" / "pyvenv.cfg").exists()


@pytest.mark.parametrize(
    ("name", "supported", "message"),
    [("PYTHONS", ("3.0",), "needs Python 3.11 to 3.14, not 3"), ("MACHINES", (), "no build")],
)
def test_what_is_unsupported_is_named_before_any_install(
    ensure, tmp_path, monkeypatch, name, supported, message
):
    monkeypatch.setattr(environment, name, supported)
    with pytest.raises(SystemExit, match=message):
        ensure()
    assert not (tmp_path / "env").exists()
