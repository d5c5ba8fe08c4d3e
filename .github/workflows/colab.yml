name: Colab

on:
  schedule:
    - cron: "17 4 * * 1" # Mondays. GitHub stops a schedule after 60 days without activity.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  colab:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: googlecolab/backend-info
          path: build/backend-info
          persist-credentials: false
      - name: Take the versions that Colab has today
        id: colab
        working-directory: build/backend-info
        run: |
          pins=../../tools/colab-requirements.txt
          names=$(sed -n 's/==.*//p' "$pins")
          for name in $names; do
            grep -i "^$name==" pip-freeze.txt || { echo "Colab has no release of $name" >&2; exit 1; }
          done > "$pins"
          cat "$pins"
          echo "python=$(grep -oP '^Python \K\d+\.\d+' os-info.txt)" >> "$GITHUB_OUTPUT"
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ steps.colab.outputs.python }}
          cache: pip
      - run: make colab COLAB_PYTHON=python3
