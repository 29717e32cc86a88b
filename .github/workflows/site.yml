name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-latest
    # Debian, because .ci/run installs Debian's browsers.
    container: python:3.15-trixie
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    env:
      # A build that cannot fetch Pyodide fails, instead of publishing exercises that do not run.
      CI: "true"
      # PyTorch's CPU build, which is several GB smaller than PyPI's.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version-file: .node-version
      - uses: mamba-org/setup-micromamba@v2
      - name: Test
        run: .ci/run
      - name: Check that the figures and numbers match the code
        run: scripts/run python scripts/make_figures.py --check
      - name: Find the site's address
        id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6
      - name: Build the site
        run: scripts/run mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
