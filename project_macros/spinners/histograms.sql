{% macro histogram_buckets(histogram) -%}
    {#- As text, which the engine has minified: some counts are beyond 64 bits. -#}
    case
        when {{ histogram }} is null or {{ histogram }} in ('', 'null') then null
        when {{ is_json(histogram) }} then coalesce({{ spelled(
            "json_extract({}, '$.values')::string", spark="to_json(variant_get(try_parse_json({}), '$.values'))"
        ).format(histogram) }}, '')
        else ''
    end
{%- endmacro %}


{% macro has_malformed_bucket(buckets) -%}
    {%- set zero = '"\\d{1,18}":"?0(?:\\.0+)?"?' -%}
    {#- Null is how a Parquet struct pads the buckets that a histogram lacks. -#}
    {%- set bucket = '(?:' ~ used_bucket_pattern() ~ '|' ~ zero ~ '|"[^"]*":null)' -%}
    {{ matches_whole(buckets, '\\{(?:' ~ bucket ~ ',?)*\\}') }} is false
{%- endmacro %}


{% macro highest_used_edge(buckets) -%}
    {#- An early brace closes a nested value. As text, nothing in it can pass for a bucket. -#}
    {%- set flat -%}
        case
            when instr({{ buckets }}, '}') < length({{ buckets }})
                then {{ json_of(typed_json(buckets, 'text by name')) }}
            else {{ buckets }}
        end
    {%- endset -%}
    {#- A match that starts at an escaped quote is inside a key, and fails the cast. -#}
    {%- set used = 'regexp_extract_all(' ~ flat ~ ', '
        ~ text_literal('\\\\?' ~ used_bucket_pattern() ~ '[,}]') ~ ', 0)' -%}
    {{ spelled('list_max', spark='array_max') }}(
        {{ for_each(used, 'bucket', "try_cast(substr(bucket, 2, instr(bucket, ':') - 3) as bigint)") }}
    )
{%- endmacro %}


{% macro used_bucket_pattern() %}
    {{ return('"\\d{1,18}":"?[1-9]\\d*(?:(?:\\.\\d+)?[eE]\\+?\\d+|\\.0+)?"?') }}
{% endmacro %}
