name: Test and publish

on:
  push:
    branches-ignore: [gh-pages]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The last one becomes python3.
          python-version: |
            3.13
            3.11
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      # The runner comes with Chrome and Firefox. Elsewhere, .ci/run installs them.
      - run: .ci/run

  other-systems:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r requirements.txt
      - run: python -m playwright install chromium
      - run: breadwater build _build/html
      - run: python -m pytest

  weekly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        versions: [colab, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Test on the versions that Colab has today
        if: matrix.versions == 'colab'
        run: |
          curl --fail --silent --show-error --output "$RUNNER_TEMP/colab.txt" \
            https://raw.githubusercontent.com/googlecolab/backend-info/main/pip-freeze.txt
          grep -E '^[A-Za-z0-9_.-]+==' "$RUNNER_TEMP/colab.txt" > "$RUNNER_TEMP/pins.txt"
          sed -i 's/==.*//' requirements-colab.txt
          echo "-c $RUNNER_TEMP/pins.txt" >> requirements-colab.txt
          .ci/run colab standalone
      - name: Test on the newest versions that pyproject.toml allows
        if: matrix.versions == 'newest'
        run: |
          make pins
          make test

  publish:
    needs: linux
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r requirements.txt
      - name: Build the site
        env:
          SOLUTIONS: ${{ vars.HIDE_SOLUTIONS == 'true' && '--no-solutions' || '--solutions' }}
        run: breadwater build "$RUNNER_TEMP/site" --pdf "$SOLUTIONS"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
      # Colab opens notebooks from a repository, and not from a web site.
      - name: Put the notebooks on the gh-pages branch
        run: |
          if git fetch --quiet --depth 1 origin gh-pages; then
            git switch --quiet --force-create gh-pages FETCH_HEAD
          else
            git switch --quiet --orphan gh-pages
          fi
          rm -rf notebooks
          mkdir notebooks
          cp "$RUNNER_TEMP"/site/notebooks/*.ipynb notebooks
          git add --all notebooks
          git diff --cached --quiet || git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --quiet --message "Publish the notebooks of $GITHUB_SHA"
          git push --quiet origin gh-pages

  deploy:
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
