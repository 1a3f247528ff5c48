{% macro text_literal(value) %}
    {{ return(tideline.text_literals([value])) }}
{% endmacro %}


{% macro text_literals(values) %}
    {%- set escaped = values | map('replace', '\\', tideline.spelled('\\', spark='\\\\')) -%}
    {{ return("'" ~ escaped | map('replace', "'", "''") | join("', '") ~ "'") }}
{% endmacro %}


{% macro matches_whole(text, pattern) -%}
    {#- Java overflows its stack on a long text, unless repeated groups give nothing back. -#}
    {%- set function, pattern = tideline.spelled(
        ['regexp_full_match', pattern],
        spark=['regexp_like', '\\A(?:' ~ pattern.replace(')*', ')*+') ~ ')\\z']
    ) -%}
    {{ function }}({{ text }}, {{ tideline.text_literal(pattern) }})
{%- endmacro %}


{% macro joined(text, separator, order_by) -%}
    string_agg({{ text }}, '{{ separator }}'{{ tideline.spelled(' ', spark=') within group (') }}order by {{ order_by }})
{%- endmacro %}


{% macro fail(message) -%}
    {{ tideline.spelled('error', spark='raise_error') }}({{ message }})
{%- endmacro %}


{% macro matches(text, pattern) -%}
    {{ tideline.spelled('regexp_matches', spark='regexp_like') }}({{ text }}, {{ tideline.text_literal(pattern) }})
{%- endmacro %}


{% macro without(text, pattern) -%}
    regexp_replace({{ text }}, {{ tideline.text_literal(pattern) }}, ''{{ tideline.spelled(", 'g'", spark='') }})
{%- endmacro %}


{% macro quoted_name(name) %}
    {%- set mark = tideline.spelled('"', spark='`') -%}
    {{ return(mark ~ name.replace(mark, mark * 2) ~ mark) }}
{% endmacro %}
