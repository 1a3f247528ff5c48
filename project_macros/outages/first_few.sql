{% macro first_few(text, separator, rank) -%}
    {{ joined('case when ' ~ rank ~ ' <= 3 then ' ~ text ~ ' end', separator, order_by=rank) }}
    || case when count(*) > 3 then ' and ' || (count(*) - 3) || ' more' else '' end
{%- endmacro %}
