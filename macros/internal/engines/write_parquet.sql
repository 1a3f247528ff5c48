{% macro write_parquet(relation, row_filter, path) %}
    {#- Without bloom filters and large dictionaries, DuckDB takes a sixth less time. Spark's
        executors write a folder of files. -#}
    {%- do run_query(tideline.spelled(
        'copy ({0}) to {1} (format parquet, use_tmp_file false, write_bloom_filter false, dictionary_size_limit 2048)',
        spark='insert overwrite directory {2} using parquet {0}'
    ).format(
        'select * from ' ~ relation ~ ' where ' ~ row_filter,
        tideline.text_literal(path),
        tideline.text_literal('file:' ~ path)
    )) -%}
{% endmacro %}
