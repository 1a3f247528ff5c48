tideline:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('TIDELINE_STATE', 'state') }}/warehouse.duckdb"
      # A spread delivery holds one thread for hours; the other models go on beside it.
      threads: 2
      config_options:
        memory_limit: "{{ env_var('TIDELINE_MEMORY', '2GB') }}"
        preserve_insertion_order: false
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
      plugins:
        - module: tideline.plugins.files
        - module: tideline.plugins.database
        - module: tideline.plugins.publishing

    # Needs `make install-spark`. docs/spark.md explains the variables.
    spark:
      type: tideline_spark
      method: "{{ 'thrift' if env_var('TIDELINE_SPARK_HOST', '') else 'session' }}"
      master: "{{ env_var('TIDELINE_SPARK_MASTER', 'local[*]') }}"
      warehouse: "{{ env_var('TIDELINE_SPARK_WAREHOUSE', '') }}"
      host: "{{ env_var('TIDELINE_SPARK_HOST', '') }}"
      port: "{{ env_var('TIDELINE_SPARK_PORT', '10000') | as_number }}"
      user: "{{ env_var('TIDELINE_SPARK_USER', 'tideline') }}"
      auth: "{{ env_var('TIDELINE_SPARK_AUTH', 'NONE') }}"
      kerberos_service_name: "{{ env_var('TIDELINE_SPARK_KERBEROS_SERVICE', '') }}"
      password: "{{ env_var('DBT_ENV_SECRET_SPARK_PASSWORD', '') }}"
      schema: main
      schema_prefix: "{{ env_var('TIDELINE_SPARK_SCHEMA_PREFIX', '') }}"
      # For the DuckDB on dbt's own machine, which plans deliveries.
      memory_limit: "{{ env_var('TIDELINE_MEMORY', '2GB') }}"
      threads: 4
