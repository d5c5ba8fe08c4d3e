name: Book

on:
  push:
    branches-ignore: [gh-pages]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# One run at a time on a branch, so that an older site never replaces a newer one.
concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: _build/html
          include-hidden-files: true # .nojekyll and .finished

  # The README's commands without make, on the short notebooks and the quick tests.
  other-platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: .venv/Scripts/python }
          - { os: macos-latest, python: .venv/bin/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: python -m venv .venv
      - run: ${{ matrix.python }} -m pip install -r requirements.txt
      - run: ${{ matrix.python }} -m playwright install chromium
      - run: ${{ matrix.python }} -m pytest --nbmake -m "not slow" tests book/first_network.ipynb book/tf1_to_keras.ipynb
      - name: jupyter-book build, on a tiny book
        run: ${{ matrix.python }} -m pytest tests/test_build.py

  publish:
    needs: test
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      contents: write
      actions: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: site
          path: _build/html
      # Colab opens the notebooks from this branch. A push by a workflow starts no Pages build.
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          python3 -m tools.publish
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - id: deploy
        uses: actions/deploy-pages@v5
