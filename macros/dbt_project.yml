# This folder is a dbt package of its own, with no models. See docs/your-own-dump.md.
# The files at the top are its API. Those in internal/ are helpers, and may change in any release.
name: tideline
require-dbt-version: [">=1.12.0", "<1.13.0"]
macro-paths: ["."]
