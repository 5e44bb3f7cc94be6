name: Update schemas

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  actions: write
  contents: write
  pull-requests: write

concurrency:
  group: update-schemas

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      BRANCH: update-schemas
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal
      - uses: Swatinem/rust-cache@v2
      - name: Update
        id: sync
        run: |
          mkdir "$RUNNER_TEMP/reports"
          cargo xtask update --output "$RUNNER_TEMP/reports/diff.md"
          if [ -n "$(git status --porcelain)" ]; then echo "changed=true" >> "$GITHUB_OUTPUT"; fi
      - name: Write the other reports
        if: steps.sync.outputs.changed
        run: |
          cargo xtask diff --format json > "$RUNNER_TEMP/reports/diff.json"
          cargo xtask lint --since HEAD > "$RUNNER_TEMP/reports/lint.txt"
      - uses: actions/upload-artifact@v6
        if: steps.sync.outputs.changed
        with:
          name: reports
          path: ${{ runner.temp }}/reports
      - name: Open the pull request
        if: steps.sync.outputs.changed
        run: |
          # A branch for each run, so that no run overwrites a reviewer's commits.
          branch="$BRANCH-$GITHUB_RUN_NUMBER"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create "$branch"
          git add --all schemas generated
          git commit --message "Update the resource schemas"
          git push origin "$branch"
          gh pr create --head "$branch" --title "Update the resource schemas, $(date --utc +%F)" \
            --body-file "$RUNNER_TEMP/reports/diff.md"
          gh workflow run check.yml --ref "$branch"
