"""The pad and the playground in WebKit and Firefox, from a server and from a file."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from test_interactive_steps import DIGITS, NO_WORKERS, PATIENCE

from conftest import unavailable
from helpers.data import load_mnist
from helpers.interactive import drawing_pad, playground

pytestmark = pytest.mark.slow
# So that Firefox calls no server of its own.
OFFLINE_FIREFOX = {
    "app.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


def program(name):
    return shutil.which(name) or unavailable(
        f"This test needs `{name}` on PATH; .ci/run shows how to install it.",
        required_by="REQUIRE_ALL_ENGINES",
    )


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox")
    options.add_argument("-headless")
    for name, value in OFFLINE_FIREFOX.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a virtual screen."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[webkit, firefox])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as driver:
            yield driver


def nearest_average(split):
    """A model that needs no training: it picks the digit whose average image is nearest."""
    import keras

    averages = np.stack([split.images[split.labels == d].mean(0).ravel() for d in range(10)], 1)
    stack = [keras.Input((28, 28, 1)), keras.layers.Flatten(), keras.layers.Dense(10)]
    model = keras.Sequential(stack)
    model.set_weights([averages, -(averages**2).sum(0) / 2])
    return model


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    mnist, page = load_mnist(), tmp_path_factory.mktemp("engines") / "index.html"
    pad = drawing_pad({"Averages": nearest_average(mnist.validation)}, mnist.validation)
    source = f"<!doctype html><meta charset=utf-8>{pad.data}{playground(mnist).data}"
    page.write_text(source, encoding="utf-8")
    page.with_name("strict.html").write_text(NO_WORKERS + source, encoding="utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=page.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield {"file": page.as_uri(), "http": f"http://127.0.0.1:{server.server_port}/"}
        server.shutdown()


def part(driver, figure, selector):
    """An element of a figure, scrolled to the middle of the window."""
    script = """const [figure, selector] = arguments;
        const host = document.querySelector(`[data-figure=${figure}]`);
        const element = host.shadowRoot.querySelector(selector);
        element.scrollIntoView({ block: "center" });
        return element;"""
    return driver.execute_script(script, figure, selector)


def draw_a_zero(driver, figure):
    """Returns the network's answer."""
    pad = part(driver, figure, ".pad")
    first, *rest = (160 * (np.array(DIGITS[0][0]) - 0.5)).round().tolist()  # from the middle
    mouse = webdriver.ActionChains(driver, duration=0)
    mouse.move_to_element_with_offset(pad, *first).click_and_hold()
    for point in rest:
        mouse.move_to_element_with_offset(pad, *point)
    mouse.release().perform()
    return part(driver, figure, ".verdict").get_property("textContent")


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_the_pad_reads_and_the_playground_learns(driver, addresses, scheme):
    driver.get(addresses[scheme])
    assert "Averages reads 0" in draw_a_zero(driver, "pad")

    control = partial(part, driver, "playground")
    control("#steps option").click()  # the shortest run
    control(".run").click()
    WebDriverWait(driver, PATIENCE / 1000, poll_frequency=0.2).until(
        lambda _: control(".failure").text or "Finished" in control(".state").text
    )
    assert not control(".failure").text
    assert float(control(".runs td:last-child").text.rstrip("%")) > 90
    control(".own-digit summary").click()
    assert "Run 1 reads 0" in draw_a_zero(driver, "playground")


def test_the_playground_says_so_where_workers_are_forbidden(driver, addresses):
    driver.get(f"{addresses['http']}strict.html")
    failure = part(driver, "playground", ".failure")
    WebDriverWait(driver, PATIENCE / 1000).until(lambda _: "did not let" in failure.text)
