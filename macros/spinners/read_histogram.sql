{% macro read_histogram(histogram) -%}
    {#- Buckets are matched as text, which the engine has minified: some counts are beyond 64 bits. -#}
    {%- set buckets = tideline.spelled(
        "json_extract({}, '$.values')::string", spark="to_json(variant_get(try_parse_json({}), '$.values'))"
    ).format(histogram) -%}
    {%- set edge = '"\\d{1,18}"' -%}
    {%- set positive = '"?[1-9]\\d*(?:(?:\\.\\d+)?[eE]\\+?\\d+|\\.0+)?"?' -%}
    {%- set zero = '"?0(?:\\.0+)?"?' -%}
    {#- Null is how a Parquet struct pads the buckets that a histogram lacks. -#}
    {%- set bucket = '(?:' ~ edge ~ ':(?:' ~ positive ~ '|' ~ zero ~ ')|"[^"]*":null)' -%}
    {%- set used_edge -%}
        case
            when contains(bucket, ':0') then null
            when {{ tideline.matches_whole('bucket', '\\{?' ~ edge ~ ':' ~ positive ~ '\\}?') }}
                then split_part(bucket, '"', 2)::bigint
        end
    {%- endset -%}
    case
        when {{ histogram }} is null or {{ histogram }} in ('', 'null')
            then {{ tideline.struct_of({'highest_edge': 'null::bigint', 'is_malformed': 'false'}) }}
        when {{ tideline.is_json(histogram) }} then {{ tideline.struct_of({
            'highest_edge': tideline.spelled('list_max', spark='array_max')
                ~ '(' ~ tideline.for_each(tideline.split_text(buckets, ','), 'bucket', used_edge) ~ ')',
            'is_malformed': tideline.matches_whole(buckets, '\\{(?:' ~ bucket ~ ',?)*\\}') ~ ' is not true',
        }) }}
        else {{ tideline.struct_of({'highest_edge': 'null', 'is_malformed': 'true'}) }}
    end
{%- endmacro %}
