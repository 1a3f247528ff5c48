{% macro write_parquet(relation, row_filter, path) %}
    {%- set sql = 'select * from ' ~ relation ~ ' where ' ~ row_filter -%}
    {%- if on_spark() %}{{ return(spark_write_parquet(sql, path)) }}{% endif -%}
    {#- Without bloom filters and large dictionaries, DuckDB takes a sixth less time. -#}
    {%- do run_query(
        'copy (' ~ sql ~ ') to ' ~ text_literal(path)
        ~ ' (format parquet, use_tmp_file false, write_bloom_filter false, dictionary_size_limit 2048)'
    ) -%}
{% endmacro %}
