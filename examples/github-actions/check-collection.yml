# Copy this file to .github/workflows/, and panel-audit.yml to the root of your repository.
# A pull request that changes collections/current is checked against the version on its base branch,
# so merging it is what accepts it.
name: Check the collection

on:
  pull_request:
    paths: ["collections/current/**", "panel-audit.yml"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6

      - name: Check out the accepted collection
        uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: accepted

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # requirements.txt pins panel-audit, as a wheel's path or a git URL.
      - run: pip install -r requirements.txt

      # Leave --baseline out until the base branch has a collection.
      - name: Check
        run: >-
          panel-audit check collections/current
          --baseline accepted/collections/current
          --config panel-audit.yml
          --summary "$GITHUB_STEP_SUMMARY"

      - name: Keep the check's page
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: data-docs
          path: data-docs/
