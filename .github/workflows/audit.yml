name: audit
on:
  push:
  pull_request:
  schedule:
    - cron: "0 3 * * 1"
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install .
      - run: auditor check --profile "$PROFILE" --junit reports/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
        env:
          PROFILE: ${{ github.event_name == 'schedule' && 'deep' || 'standard' }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: audit-report
          path: reports
  thorough:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make thorough
