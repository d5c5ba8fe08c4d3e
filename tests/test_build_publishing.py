"""Finding the book's address, and pushing the site to gh-pages."""

import shutil
import subprocess

import pytest

from tools import FINISHED, ROOT
from tools.address import Address, find_address
from tools.publish import publish
from tools.sources import OUTPUT_SUFFIXES, fingerprint

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, encoding="utf-8").strip()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("BOOK_REPOSITORY", "GITHUB_REPOSITORY", "GITHUB_SHA"):
        monkeypatch.delenv(name, raising=False)
    git(tmp_path, "init", "checkout")
    return tmp_path / "checkout"


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/owner/a.book", Address("owner/a.book")),
        ("https://user:token@github.com/owner/name.git/", Address("owner/name")),
        ("git@github.com:owner/name.git", Address("owner/name")),
        ("ssh://git@ssh.github.com:443/owner/name.git", Address("owner/name")),
        ("https://example.com/github.com/owner/name", None),
        ("https://github.com/owner/name?token=x", None),
        ("/home/owner/name", None),
        ("owner/name", None),  # as a remote, this is a folder
    ],
)
def test_only_a_github_remote_gives_an_address(checkout, remote, expected):
    git(checkout, "remote", "add", "origin", remote)
    assert find_address(checkout) == expected


def test_the_setting_beats_actions_which_beats_the_remote(checkout, monkeypatch):
    assert find_address(checkout) is None
    git(checkout, "remote", "add", "origin", "git@github.com:remote/name.git")
    assert find_address(checkout / "unpacked") is None
    monkeypatch.setenv("GITHUB_REPOSITORY", "fork/name")
    monkeypatch.setenv("GITHUB_SHA", "abc123")
    assert find_address(checkout).package == "https://github.com/fork/name.git@abc123"
    monkeypatch.setenv("BOOK_REPOSITORY", "chosen/name")
    assert find_address(checkout).package == "https://github.com/chosen/name.git"
    monkeypatch.setenv("BOOK_REPOSITORY", "")
    assert find_address(checkout) is None
    monkeypatch.setenv("BOOK_REPOSITORY", 'a/b"c')
    with pytest.raises(ValueError, match="OWNER/NAME"):
        find_address(checkout)


@pytest.fixture
def built(checkout):
    git(checkout, "config", "user.name", "Test")
    git(checkout, "config", "user.email", "test@example.com")
    (checkout / ".gitignore").write_text("_build/\n")
    (checkout / "book").mkdir()
    (checkout / "book" / "intro.md").write_text("# Front")
    git(checkout, "add", ".")
    git(checkout, "commit", "-m", "Start")
    site = checkout / "_build" / "html"
    (site / "_static").mkdir(parents=True)
    for name in ("index.html", "_static/old.css"):
        (site / name).touch()
    (site / FINISHED).write_text(fingerprint(checkout))
    return site


@pytest.fixture
def remote(checkout, tmp_path):
    git(tmp_path, "init", "--bare", "remote")
    git(checkout, "remote", "add", "origin", str(tmp_path / "remote"))
    return tmp_path / "remote"


def test_publishing_replaces_gh_pages_with_a_finished_site_only(checkout, built, remote):
    publish(checkout)
    (built / "_static/old.css").rename(built / "_static/new.css")
    publish(checkout)
    (built / FINISHED).unlink()
    with pytest.raises(SystemExit, match="no finished site"):
        publish(checkout)
    published = git(remote, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert published == [FINISHED, "_static/new.css", "index.html"]
    assert git(checkout, "status", "--short") == ""


@pytest.mark.parametrize("name", ["book/intro.md", "book/new.md", "_toc.yml", "requirements.txt"])
def test_a_site_built_from_other_sources_is_refused(checkout, built, name):
    (checkout / name).write_text("Changed")
    with pytest.raises(SystemExit, match="sources have changed"):
        publish(checkout)


def test_what_the_notebooks_write_is_ignored_by_git_and_stops_no_publishing(
    checkout, built, remote
):
    shutil.copy(ROOT / ".gitignore", checkout)
    for suffix in OUTPUT_SUFFIXES:
        (checkout / "book" / f"output{suffix}").touch()
    assert git(checkout, "status", "--short", "book") == ""
    publish(checkout)


def test_a_custom_domain_survives_publishing(checkout, built, remote):
    (built / "CNAME").write_text("book.example.com")
    publish(checkout)
    (built / "CNAME").unlink()
    publish(checkout)
    assert git(remote, "show", "gh-pages:CNAME") == "book.example.com"


def test_a_missing_or_unreachable_remote_is_explained(checkout, built, tmp_path):
    with pytest.raises(SystemExit, match="git remote add origin"):
        publish(checkout)
    git(checkout, "remote", "add", "origin", str(tmp_path / "nowhere"))
    with pytest.raises(SystemExit, match="Nothing was published"):
        publish(checkout)
