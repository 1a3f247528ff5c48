{% macro delimited_reader(file, dump) %}
    {%- set path, wanted = tideline.text_literal(file.path), tideline.text_literal(tojson(dump.spellings)) -%}
    {%- set layout = tideline.query_rows('select unnest(find_dump_layout(' ~ path ~ ', ' ~ wanted ~ '))')[0] -%}
    {%- if layout.problem %}{% do tideline.refuse_file(file, layout.problem) %}{% endif -%}
    {%- set cells = [] -%}
    {%- for _ in layout.header %}{% do cells.append(tideline.cell_text('cell_' ~ loop.index0, layout)) %}{% endfor -%}
    {%- set line = tideline.row_as_line(file, dump, layout.header, cells, is_text=true) -%}
    {%- set lines -%}
        select
            case
                {#- Files that were joined end to end repeat their header. #}
                when {{ cells | length }} > 1
                    {%- for cell in cells %} and coalesce({{ cell }}, '') = {{ tideline.text_literal(layout.titles[loop.index0]) }}{% endfor %}
                    then ''
                else {{ line.sql }}
            end as line
        from ({{ tideline.delimited_cells([file], layout) }})
        where {% for _ in cells %}trim(cell_{{ loop.index0 }}) != ''{{ ' or ' if not loop.last }}{% endfor %}
    {%- endset -%}
    {{ return({
        'lines': lines, 'unit': 'line', 'unknown': line.unknown, 'may_be_empty': true,
        'line_number': 'line_of_row(' ~ tideline.text_literals([file.path, layout.separator, layout.quote]) ~ ', ' ~ layout.head | length ~ ', number)',
    }) }}
{% endmacro %}


{% macro parquet_reader(file, dump) %}
    {%- set rows = '(' ~ tideline.read_typed([file], with_source=false) ~ ')' -%}
    {%- set titles = tideline.column_types('select * from ' ~ rows) | list -%}
    {%- set header = tideline.query_rows(
        'select name_columns([' ~ tideline.text_literals(titles) ~ '], ' ~ tideline.text_literal(tojson(dump.spellings)) ~ ') as names'
    )[0].names -%}
    {%- set cells = [] -%}
    {%- for title in titles %}{% do cells.append(tideline.quoted_name(title)) %}{% endfor -%}
    {%- set line = tideline.row_as_line(file, dump, header, cells, is_text=false) -%}
    {{ return({
        'lines': 'select ' ~ line.sql ~ ' as line from ' ~ rows, 'unit': 'row', 'unknown': line.unknown, 'may_be_empty': true
    }) }}
{% endmacro %}


{% macro row_as_line(file, dump, header, cells, is_text) %}
    {%- set unused = {} -%}
    {%- for name in header -%}
        {%- if name in unused and name in dump.spellings -%}
            {%- do tideline.refuse_file(file, 'has two columns named ' ~ name) -%}
        {%- endif -%}
        {%- do unused.update({name: cells[loop.index0]}) -%}
    {%- endfor -%}
    {%- for field in dump.fields if field.is_key and not (field.names + field.paths | map('first') | list) | select('in', unused) | list -%}
        {%- do tideline.refuse_file(file, 'has no column ' ~ field.name ~ ', only ' ~ (header | join(', '))[:200]) -%}
    {%- endfor -%}
    {%- set sql = tideline.cells_as_json(dump.line_type, '', unused, is_text) -%}
    {{ return({'sql': sql, 'unknown': unused | select | list}) }}
{% endmacro %}


{# Takes the cells that it uses out of `unused`. As text and not through json_object, which would
   round a long decimal. #}
{% macro cells_as_json(type, path, unused, is_text) %}
    {%- if path and path in unused -%}
        {%- set cell = unused.pop(path) -%}
        {{ return('coalesce(' ~ (tideline.text_as_json(cell, type) if is_text else tideline.json_of(cell)) ~ ", 'null')") }}
    {%- endif -%}
    {%- set pieces = [] -%}
    {%- for key in type if type is mapping -%}
        {%- set value = tideline.cells_as_json(type[key], path ~ '.' ~ key if path else key, unused, is_text) -%}
        {%- set name = '"' ~ key.replace('\\', '\\\\').replace('"', '\\"') ~ '":' -%}
        {%- do pieces.extend([tideline.text_literal((',' if pieces else '{') ~ name), value] if value else []) -%}
    {%- endfor -%}
    {{ return('concat(' ~ pieces | join(', ') ~ ", '}')" if pieces else none) }}
{% endmacro %}


{# A cell that does not fit its type stays text, which the parser then refuses with its line. #}
{% macro text_as_json(cell, type) -%}
    {%- set as_text = tideline.json_of(cell) -%}
    {%- if type == 'text' %}{{ return(as_text) }}{% endif -%}
    case
        {%- if type is string and 'DOUBLE' in tideline.scalar_type(type).found_as and type != 'json' %}
        when regexp_full_match({{ cell }}, '-?(?:0|[1-9]\d*){{ "(?:\\.\\d+)?" if type != "integer" }}') then {{ cell }}
        {#- 1,234 may be a thousand or a fraction, and so may 1.000 for a whole number. #}
        when regexp_full_match({{ cell }}, ' *[-+]?[1-9]\d{0,2}[,{{ "." if type == "integer" }}]\d{3} *')
            then to_json({{ cell }} || ' (ambiguous)')::string
        when regexp_full_match({{ cell }}, ' *[-+]?(?:\d+|\d*[.,]\d+)(?:[eE][-+]?\d+)? *') then regexp_replace(
            regexp_replace(replace({{ cell }}, ',', '.'), '^ *\+?(-?)', '\10'), '^(-?)0+(\d\S*) *', '\1\2'
        )
        {%- elif type == 'boolean' %}
        when {{ cell }} in ('true', 'false') then {{ cell }}
        when lower(trim({{ cell }})) in ('true', 't', 'yes', 'y', '1') then 'true'
        when lower(trim({{ cell }})) in ('false', 'f', 'no', 'n', '0') then 'false'
        {%- elif type not in ('date', 'timestamp') %}
        when json_valid({{ cell }}) then {{ cell }}
        {%- endif %}
        when trim({{ cell }}) != '' then {{ "'not JSON: ' || " if type == 'json' }}{{ as_text }}
    end
{%- endmacro %}
