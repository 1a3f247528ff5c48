{% macro set_as_json(list_name, member) -%}
    {%- set members = source('serving', 'ip_' ~ list_name) -%}
    (
        select coalesce(json_arrayagg(members.{{ member }}), json_array())
        from {{ members }} as members force index (primary)
        where
            members.{{ list_name }}_id = records.{{ list_name }}_id
            and members.{{ member }} is not null
    )
{%- endmacro %}
