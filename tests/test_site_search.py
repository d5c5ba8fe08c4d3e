"""What readers type into the search, and the section that must come first."""

from urllib.parse import urlencode

from test_site import parse
from test_site_browser import watched_tab

FIRST_RESULTS = {
    "load_digits": "helpers#helpers.load_digits",
    "load_digit": "helpers#helpers.load_digit",
    "relu": "first_network#from-one-unit-to-a-network",
    "softmax": "first_network#from-one-unit-to-a-network",
    "epochs": "first_network#training",
    "learning rate": "first_network#training",
    "cross entropy": "first_network#training",
    "back-propagation": "first_network#backpropagation",
    "adam": "01_init_adam_decay#from-sgd-to-adam",
    "He initialization": "01_init_adam_decay#a-rule-for-the-starting-weights",
    "vanishing gradient": "01_init_adam_decay#twenty-layers",
    "warmup": "01_init_adam_decay#letting-the-rate-fall",
    "What is dropout?": "02_dropout#dropout",
    "over-fitting": "02_dropout#making-a-network-overfit",
    "什么是过拟合": "02_dropout#making-a-network-overfit",
    "学习率衰减": "01_init_adam_decay#letting-the-rate-fall",
    "early stopping": "02_dropout#other-cures",
    "pooling": "03_cnn#pooling",
    "batch norm": "going_further#batch-normalisation",
    "saving a model": "using_your_network#save-and-load-a-model",
    "how do I save my model": "using_your_network#save-and-load-a-model",
    "csv": "your_own_data#csv-tables-and-npz-files",
    "fine tuning": "adapting#fine-tuning",
    "batch size": "debugging#choosing-the-batch-size",
    "loss is nan": "debugging#the-loss-is-nan",
    "keep_prob": "tf1_to_keras#keep-prob-became-rate",
    "colab": "running#on-colab",
}


def test_search_finds_the_lesson(browser, site):
    found = {}
    with watched_tab(browser, f"{site.as_uri()}/") as page:
        for query in FIRST_RESULTS:
            page.goto(f"search.html?{urlencode({'q': query})}")
            links = page.locator("#search-results a")
            if links.count():
                path, anchor = links.first.evaluate("a => [a.pathname, a.hash.slice(1)]")
                stem = path.split("/")[-1].removesuffix(".html")
                passage = parse(site / "book" / f"{stem}.html").find(id=anchor)
                found[query] = f"{stem}#{passage.css.closest('dt.sig, section')['id']}"
    assert found == FIRST_RESULTS


def test_search_never_leads_into_a_hint_or_a_solution(site):
    exercises = parse(site / "book" / "first_network.html").find(id="exercises")
    assert exercises.select("p[id^=passage]") and exercises.select("details pre")
    assert exercises.select("details [id^=passage]") == []
