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
