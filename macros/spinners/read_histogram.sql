{% macro read_histogram(histogram) -%}
    {#- Buckets are matched as text, which DuckDB has minified: some counts are beyond 64 bits. -#}
    {%- set buckets = "json_extract(" ~ histogram ~ ", '$.values')::text" -%}
    {%- set edge = '"\\d{1,18}"' -%}
    {%- set positive = '"?[1-9]\\d*(?:\\.0+|(?:\\.\\d+)?[eE]\\+?\\d+)?"?' -%}
    {#- Null is how a Parquet struct pads the buckets that a histogram lacks. -#}
    {%- set zero = '"?0(?:\\.0+)?"?' -%}
    {%- set bucket = '(?:' ~ edge ~ ':(?:' ~ positive ~ '|' ~ zero ~ ')|"[^"]*":null)' -%}
    case
        when {{ histogram }} is null or {{ histogram }} in ('', 'null')
            then { 'highest_edge': null::bigint, 'is_malformed': false }
        when json_valid({{ histogram }}) then {
            'highest_edge': list_max(list_transform(
                string_split({{ buckets }}, ','),
                lambda bucket: case
                    when contains(bucket, ':0') then null
                    when regexp_full_match(bucket, '\{?{{ edge }}:{{ positive }}\}?')
                        then split_part(bucket, '"', 2)::bigint
                end
            )),
            'is_malformed': regexp_full_match({{ buckets }}, '\{(?:{{ bucket }},?)*\}') is not true
        }
        else { 'highest_edge': null, 'is_malformed': true }
    end
{%- endmacro %}
