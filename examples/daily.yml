# Copy this to .github/workflows/. docs/scheduling.md lists the variables and secrets to set.
name: Daily feed

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tideline
  cancel-in-progress: false

jobs:
  deliver:
    runs-on: ${{ vars.RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 360
    env:
      DBT_PROFILES_DIR: profiles
      TIDELINE_STATE: ${{ vars.TIDELINE_STATE || 'state' }}
      # The spread shrinks to fit the budget, which leaves an hour for the other steps.
      TIDELINE_SPREAD: 6h
      TIDELINE_BUDGET: 5h

    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install
        run: make install

      # Only in a private repository, since a pull request from a fork can read the cache.
      - name: Restore the state
        id: restore
        if: ${{ !vars.TIDELINE_STATE && github.event.repository.private }}
        uses: actions/cache/restore@v5
        with:
          path: state
          key: tideline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tideline-

      - name: Download today's dump
        timeout-minutes: 30
        env:
          FEED_URL: ${{ vars.FEED_URL }}
          FEED_TOKEN: ${{ secrets.FEED_TOKEN }}
        run: |
          file="$(date -u +%Y%m%d)/feed.json.gz"
          url="$FEED_URL/$file"
          origin="$(cut -d/ -f1-3 <<< "$url")/"
          # curl --location would send the token to any host that the feed redirects to.
          for _ in 1 2 3 4 5; do
            [[ $url == "$origin"* ]] && header="Token: $FEED_TOKEN" || header=""
            url="$(curl --fail --no-progress-meter --retry 5 --create-dirs --write-out '%{redirect_url}' \
              --proto =http,https --header @- --output "data/ip_feed/$file.part" "$url" <<< "$header")"
            [[ $url ]] || break
          done
          [[ ! $url ]] || { echo "The feed redirects more than four times."; exit 1; }
          mv "data/ip_feed/$file.part" "data/ip_feed/$file"

      - name: Build, test and deliver
        id: build
        env:
          TIDELINE_SERVING_URL: ${{ secrets.TIDELINE_SERVING_URL }}
        run: |
          : "${TIDELINE_SERVING_URL:?Set this secret, or the feed would go to a SQLite file}"
          .venv/bin/dbt build --selector ip_feed

      - name: Save the state
        if: ${{ !cancelled() && steps.restore.outcome != 'skipped' && steps.build.outcome != 'skipped' }}
        uses: actions/cache/save@v5
        with:
          path: state
          key: tideline-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Test the serving database
        env:
          TIDELINE_SERVING_URL: ${{ secrets.TIDELINE_SERVING_URL }}
        run: make serving

      - name: Check that the feed is fresh
        if: ${{ !cancelled() }}
        run: .venv/bin/dbt source freshness --selector ip_feed

      - name: Summarize
        if: ${{ !cancelled() }}
        run: .venv/bin/dbt run-operation summary --quiet >> "$GITHUB_STEP_SUMMARY"
