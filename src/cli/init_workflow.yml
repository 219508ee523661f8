# Runs a study again on every push, and fails if one of its figures has moved.
name: schnap

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      STUDY: @STUDY@
      # Where pip finds schnap: a wheel's path or address, or git+ and a repository's address.
      # Set it under Settings > Secrets and variables > Actions > Variables, or write it here.
      SCHNAP_SOURCE: ${{ vars.SCHNAP_SOURCE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install schnap
        run: pip install "${SCHNAP_SOURCE:?is not set; see the top of this workflow}"
      - name: Install what your Python bots need
        run: |
          if [ -f requirements.txt ]; then
            pip install --requirement requirements.txt
          else
            pip install schnapsen
          fi
      - name: Compare the figures
        run: schnap check -- "$STUDY"
