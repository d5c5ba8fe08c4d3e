"""Time a training step of the playground and of TensorFlow.js, in turns, in one Chromium page."""

import json
import shutil
import subprocess
import sys
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Route, sync_playwright

from helpers import load_mnist
from helpers.interactive.digits import pack_digits
from tools import ROOT

RESULTS = ROOT / "_build" / "bench_playground.json"
PEER_FOLDER = ROOT / "_build" / "tfjs"
PEER_VERSION = "4.22.0"
PEER_FILES = {"tfjs": "tf.min.js", "tfjs-backend-wasm": "tf-backend-wasm.min.js"}
TURNS = 9
RACE = "async (options) => (await import('/benchmarks/playground.js')).race(options)"


def install_peer() -> None:
    npm = shutil.which("npm") or sys.exit("This benchmark needs npm, to fetch TensorFlow.js.")
    packages = [f"@tensorflow/{name}@{PEER_VERSION}" for name in PEER_FILES]
    subprocess.run(
        [npm, "install", "--ignore-scripts", "--prefix", PEER_FOLDER, *packages], check=True
    )


def serve(route: Route) -> None:
    """Answers the page from the repository: modules and WebAssembly can't load from a file."""
    if path := urlsplit(route.request.url).path.lstrip("/"):
        route.fulfill(path=ROOT / path)
    else:
        route.fulfill(content_type="text/html", body="")


def race() -> dict[str, Any]:
    peer = f"/{PEER_FOLDER.relative_to(ROOT).as_posix()}/node_modules/@tensorflow"
    options = {
        "digits": pack_digits(load_mnist()),
        "wasmFolder": f"{peer}/tfjs-backend-wasm/dist/",
        "turns": TURNS,
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route("**/*", serve)
        page.goto("http://benchmark.invalid/")
        for name, file in PEER_FILES.items():
            page.add_script_tag(url=f"{peer}/{name}/dist/{file}")
        return {"chromium": browser.version, "tfjs": PEER_VERSION, **page.evaluate(RACE, options)}


def main() -> None:
    install_peer()
    results = race()
    for name, side in results["sides"].items():
        turns = side["turns"]
        side["milliseconds"] = median(turns)
        print(
            f"{name:<15}{median(turns):6.2f} ms a step ({min(turns):.2f} to {max(turns):.2f}), "
            f"loss after warming up {side['loss']:.4f}"
        )
    ours, peer = (side["milliseconds"] for side in results["sides"].values())
    results["ratio"] = peer / ours
    print(f"The playground is {results['ratio']:.2f}× as fast.")
    RESULTS.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
