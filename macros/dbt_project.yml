# This folder is a dbt package of its own, with no models. See docs/your-own-dump.md.
name: tideline
require-dbt-version: [">=1.11.0", "<1.12.0"]
macro-paths: ["."]
