{% macro matches(text, pattern) -%}
    {{ spelled('regexp_matches', spark='regexp_like') }}({{ text }}, {{ text_literal(pattern) }})
{%- endmacro %}


{% macro without(text, pattern) -%}
    regexp_replace({{ text }}, {{ text_literal(pattern) }}, ''{{ spelled(", 'g'", spark='') }})
{%- endmacro %}
