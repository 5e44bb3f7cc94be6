name: Check

on:
  pull_request:
  push:
    branches: [main]
  # The schema update starts this by hand: pull requests that a workflow opens trigger nothing.
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - run: cargo fmt --all --check
      - name: Generated files are up to date
        run: cargo xtask generate --check && cargo xtask reference --check
      - name: Summarise what changes for Terraform users
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cargo xtask diff --base "$BASE" >> "$GITHUB_STEP_SUMMARY"
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo xtask test
