"""Replace the branch gh-pages of the remote `origin` with the built site, in one push."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import FINISHED, ROOT
from tools.sources import fingerprint

BRANCH = "refs/heads/gh-pages"


def publish(checkout: Path) -> None:
    site = checkout / "_build" / "html"
    if not (site / FINISHED).exists():
        sys.exit("There is no finished site, built without warnings: run `make test` first.")
    if (site / FINISHED).read_text() != fingerprint(checkout):
        sys.exit("The sources have changed since the site was built: run `make test` first.")
    with tempfile.TemporaryDirectory() as scratch:
        # An index of its own leaves the checkout's branch and staged changes alone.
        env = os.environ | {"GIT_INDEX_FILE": str(Path(scratch, "index"))}

        def git(*arguments: str) -> str:
            done = subprocess.run(
                ["git", *arguments], cwd=checkout, env=env, stdout=subprocess.PIPE
            )
            if done.returncode:
                sys.exit("Nothing was published: see git's message above.")
            return os.fsdecode(done.stdout).strip()

        if "origin" not in git("remote").split():
            sys.exit("There is nowhere to publish: add a remote with `git remote add origin URL`.")
        git(f"--work-tree={site}", "add", "--all", "--force")
        if git("ls-remote", "origin", BRANCH) and not (site / "CNAME").exists():
            git("fetch", "--quiet", "origin", BRANCH)
            # GitHub keeps a site's custom domain in this file.
            if domain := git("ls-tree", "FETCH_HEAD", "CNAME").split():
                mode, _, blob, name = domain
                git("update-index", "--add", "--cacheinfo", mode, blob, name)
        message = f"Publish {git('rev-parse', 'HEAD')}"
        # No parent: old figures would otherwise pile up in every clone.
        commit = git("commit-tree", git("write-tree"), "-m", message)
        git("push", "--force", "origin", f"{commit}:{BRANCH}")


if __name__ == "__main__":
    publish(ROOT)
