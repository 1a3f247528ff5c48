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
      # None by default: a hosted runner is billed for every minute of a spread.
      TIDELINE_SPREAD: ${{ vars.TIDELINE_SPREAD || '0' }}
      # A spread shrinks to fit the budget, which leaves an hour for the other steps.
      TIDELINE_BUDGET: 5h

    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version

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

      - name: Download the latest dump
        timeout-minutes: 30
        env:
          FEED_URL: ${{ vars.FEED_URL }}
          FEED_URL_IPV6: ${{ vars.FEED_URL_IPV6 }}
          FEED_TOKEN: ${{ secrets.FEED_TOKEN }}
        run: |
          # curl --location would send the token to any host that the feed redirects to.
          fetch() {
            local url="$1" origin header
            origin="$(cut -d/ -f1-3 <<< "$url")/"
            for _ in 1 2 3 4 5; do
              [[ $url == "$origin"* ]] && header="Token: $FEED_TOKEN" || header=""
              url="$(curl --fail --no-progress-meter --retry 5 --create-dirs --write-out '%{redirect_url}' \
                --proto =http,https --header @- --output "$2" "$url" <<< "$header")"
              [[ $url ]] || return 0
            done
            echo "The feed redirects more than four times."
            return 1
          }

          declare -A feeds=([feed]="${FEED_URL:?Set this variable to the address of the feed}")
          [[ ! $FEED_URL_IPV6 ]] || feeds[ipv6]="$FEED_URL_IPV6"

          # The newest day that every feed has, since half a day would be refused.
          day=99999999
          latest="$(mktemp)"
          for feed in "${feeds[@]}"; do
            fetch "${feed%/}/latest" "$latest"
            newest="$(python3 -c 'import json, sys; print(json.load(sys.stdin)["json"]["date"])' < "$latest")"
            [[ $newest =~ ^[0-9]{8}$ ]] || { echo "The feed's latest date is not YYYYMMDD."; exit 1; }
            [[ $newest > $day ]] || day="$newest"
          done

          for name in "${!feeds[@]}"; do
            fetch "${feeds[$name]%/}/$day/feed.json.gz" "data/ip_feed/$day/$name.json.gz.part"
          done
          for name in "${!feeds[@]}"; do
            mv "data/ip_feed/$day/$name.json.gz.part" "data/ip_feed/$day/$name.json.gz"
          done

      # For a URL that ends in ?ssl_ca=serving-ca.pem
      - name: Save the database's certificate authority
        env:
          SERVING_CA: ${{ vars.SERVING_CA }}
        run: |
          [[ ! $SERVING_CA ]] || printf '%s\n' "$SERVING_CA" > serving-ca.pem

      - name: Build, test and deliver
        id: build
        env:
          TIDELINE_SERVING_URL: ${{ secrets.TIDELINE_SERVING_URL }}
          TIDELINE_NOTIFY: ${{ secrets.TIDELINE_NOTIFY }}
        run: |
          : "${TIDELINE_SERVING_URL:?Set this secret, or the feed would go to a SQLite file}"
          .venv/bin/dbt build --selector ip_feed

      # The cache may be out of reach for a day. A new state must not then hide the one it holds.
      - name: Check that the history was found
        id: history
        if: ${{ !cancelled() }}
        env:
          IS_LOST: >-
            ${{ github.event_name == 'schedule' && github.run_number > 1
            && steps.restore.outcome != 'skipped' && !steps.restore.outputs.cache-matched-key }}
        run: |
          [[ $IS_LOST == true ]] || exit 0
          echo "The cache gave no state, so this run had no history and saves none. The delivery is"
          echo "not affected. If the state is gone for good, run this workflow by hand to start anew."
          exit 1

      - name: Save the state
        if: >-
          ${{ !cancelled() && steps.restore.outcome != 'skipped' && steps.build.outcome != 'skipped'
          && steps.history.outcome != 'failure' }}
        uses: actions/cache/save@v5
        with:
          path: state
          key: tideline-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Test the serving database
        env:
          TIDELINE_SERVING_URL: ${{ secrets.TIDELINE_SERVING_URL }}
        # The tests are dbt-mysql's.
        run: |
          [[ $TIDELINE_SERVING_URL == postgres* ]] || make check-serving

      - name: Check that the feed is fresh
        if: ${{ !cancelled() }}
        run: .venv/bin/dbt source freshness --selector ip_feed

      - name: Summarize
        if: ${{ !cancelled() }}
        run: .venv/bin/dbt run-operation summary --quiet >> "$GITHUB_STEP_SUMMARY"
