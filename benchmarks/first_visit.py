"""Measure a first visit to built sites, in turns, on a slow phone connection.

python -m benchmarks.first_visit _build/html [ANOTHER_SITE ...]
"""

import argparse
import gzip
import mimetypes
import shutil
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

BYTES_PER_SECOND = 1.6e6 / 8
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": BYTES_PER_SECOND}
# Each page, and what the reader waits for on it.
PAGES = {
    "index.html": "[data-figure=pad] canvas",
    "book/first_network.html": "mjx-container",
    "book/playground.html": "[data-figure=playground] button",
    "book/glossary.html": "article table",
}
TURNS = 3


@cache
def compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


class Host(ThreadingHTTPServer):
    """Serves a site with gzip, as GitHub Pages does, and counts the bytes."""

    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.site = site
        self.sizes: list[int] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Host

    def do_GET(self) -> None:
        path = (self.server.site / urlsplit(self.path).path.lstrip("/")).resolve()
        if not (path.is_relative_to(self.server.site) and path.is_file()):
            return self.send_error(404)
        self.server.sizes.append(len(compressed(path)))
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(compressed(path))))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(compressed(path))

    def log_message(self, *_: object) -> None:
        pass


def visit(browser: Browser, host: Host, address: str) -> tuple[float, int]:
    """The seconds until the page shows its content, and all the bytes that it then has fetched."""
    host.sizes.clear()
    with browser.new_page(viewport={"width": 390, "height": 664}) as page:
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", {**NETWORK, "uploadThroughput": -1})
        started = time.monotonic()
        page.goto(f"http://127.0.0.1:{host.server_port}/{address}", wait_until="commit")
        page.locator(PAGES[address]).locator("visible=true").first.wait_for(timeout=60_000)
        seconds = time.monotonic() - started
        page.wait_for_load_state("networkidle")
    return seconds, sum(host.sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path)
    hosts = [Host(site.resolve(strict=True)) for site in parser.parse_args().sites]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for address in PAGES:
            turns = [[visit(browser, host, address) for host in hosts] for _ in range(TURNS)]
            for host, visits in zip(hosts, zip(*turns, strict=True), strict=True):
                seconds, sizes = zip(*visits, strict=True)
                print(
                    f"{address:<26}{median(sizes) / 1e6:5.2f} MB {median(seconds):5.1f} s "
                    f"({min(seconds):.1f} to {max(seconds):.1f})  {host.site}"
                )


if __name__ == "__main__":
    main()
