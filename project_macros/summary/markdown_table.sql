{% macro markdown_table(rows) %}
    {%- set lines = [[], []] -%}
    {%- for row in rows %}{% do lines.append([]) %}{% endfor -%}
    {%- for name in rows[0] -%}
        {%- set values = rows | map(attribute=name) | list -%}
        {%- set is_number = values | select('number') | list != [] -%}
        {%- set cells = [name | capitalize] -%}
        {%- for value in values %}{% do cells.append(markdown_cell(value)) %}{% endfor -%}
        {%- set width = cells | map('length') | max -%}
        {%- do cells.insert(1, '-' * (width - 1) ~ (':' if is_number else '-')) -%}
        {%- for cell in cells -%}
            {%- do lines[loop.index0].append(cell.rjust(width) if is_number else cell.ljust(width)) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return('| ' ~ lines | map('join', ' | ') | join(' |\n| ') ~ ' |') }}
{% endmacro %}


{% macro markdown_cell(value) %}
    {%- if value is none %}{{ return('') }}{% endif -%}
    {%- if value is number %}{{ return('{:,}'.format(value)) }}{% endif -%}
    {#- Names come from the dumps, and must not become links, images or more cells. -#}
    {{ return(modules.re.sub('([\\\\`*\\[\\]<>|&~$]|\\b_|_\\b)', '\\\\\\1', value.split() | join(' '))) }}
{% endmacro %}
