macros:
  # dbt finds no arguments in a test that is defined here, and would warn of any that were listed.
  - name: test_has_grain
    description: >
      Fails if two rows agree in all of `columns`. For a large mart, `partitions` is what `is_stale`
      takes. With `partition_by` and `versions` in the test's `meta`, `dbt build` then checks only
      the partitions that have not passed yet.
