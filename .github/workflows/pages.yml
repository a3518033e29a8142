# Publishes the live book on GitHub Pages. docs/publishing.md has the one setting that it needs.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: read # To ask for the site's address.
    env:
      TFLITE_EDU_CACHE: ${{ github.workspace }}/_build/cache
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: pyproject.toml
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/cache@v5
        with:
          path: _build/cache
          key: runtime-${{ hashFiles('tflite_edu/site/live/runtime.py', 'tflite_edu/site/live/pins/*', 'tflite_edu/site/live/licences/*') }}
      - run: pip install ".[book]"
      - run: tflite-edu book build --out _build/site --url "$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url)"
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
