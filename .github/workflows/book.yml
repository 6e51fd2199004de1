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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The last one becomes python3.
          python-version: |
            3.13
            3.11
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: .ci/run

  other-systems:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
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
    timeout-minutes: 60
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
      # A branch, because Colab opens notebooks from a repository and not from a web site.
      - name: Push it to the gh-pages branch
        working-directory: ${{ runner.temp }}/site
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git init --quiet --initial-branch gh-pages
          git add --all
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --quiet --message "Publish $GITHUB_SHA"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" gh-pages
