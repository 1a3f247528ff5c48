{% macro wiki_snapshot() -%}
    concat(snapshot, '/', wiki_db)
{%- endmacro %}


{% macro in_wiki_snapshots(keys) -%}
    {%- set wikis = {} -%}
    {%- for key in keys -%}
        {%- set snapshot, wiki = key.split('/', 1) -%}
        {%- do wikis.setdefault(snapshot, []).append(wiki) -%}
    {%- endfor -%}
    {#- On the stored columns, so that the scan skips every other snapshot and wiki. -#}
    {{ tideline.is_one_of('snapshot', wikis | list) }}
    and {{ tideline.is_one_of('wiki_db', wikis.values() | sum(start=[]) | unique | list) }}
    {%- if wikis | length > 1 %}
    and case
        {%- for snapshot, names in wikis.items() %}
        when snapshot = '{{ snapshot }}' then {{ tideline.is_one_of('wiki_db', names) }}
        {%- endfor %}
    end
    {%- endif -%}
{%- endmacro %}
