# Clients and npm change every month. This finds out before their users do.
name: Weekly

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  clients:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # This job runs releases that nobody here has looked at, so it keeps no token on disk.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq iproute2 tmux
      - name: Allow the network namespace that cuts the real clients off
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: RIG_SLOW=1 npm run test:clients -- --latest
      - if: ${{ !cancelled() }}
        run: npm run test:clients -- --latest --weekly

  npm-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci
      - run: MATRIX=all npm run test:dist -- npm-versions
