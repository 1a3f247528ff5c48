{% macro newest_dump(files, key=none, fields={}, columns={}, ignore=[], leave_out=[], keep_snapshots=7, keep_changes=none,
    max_shrink=none, max_loss={}, groups=none, partial_files=none, hashed_in_order=[]) -%}
{%- if files is string -%}
    {%- do exceptions.raise_compiler_error(
        "In the declaration of " ~ model.name ~ ", files must be the ref(…) of a dump_files model."
    ) -%}
{%- endif -%}
{%- do config(materialized='dump', meta={'dump': dict(
    kwargs, key=key, fields=fields, columns=columns, ignore=ignore, leave_out=leave_out, keep_snapshots=keep_snapshots,
    keep_changes=keep_changes, max_shrink=max_shrink, max_loss=max_loss, groups=groups, partial_files=partial_files,
    hashed_in_order=hashed_in_order
)}) -%}
{%- if not execute %}{{ return('select * from ' ~ files) }}{% endif -%}
{%- set dump = tideline.declaration(this) -%}
-- From lines to typed, canonical, hashed records. A build runs this on each new day in
-- {{ files.identifier }} and stores the records. The model is then a view of the newest day.

with

-- The day's lines that the day before lacked, each as JSON. Between builds there are none.
new_lines as (
    select part, line_hash, line from {{ tideline.dump_table(this, 'new_lines') }} as lines
),

{{ tideline.parsed_lines('new_lines', dump) }},

{{ tideline.hashed_records('checked', dump) }}

select * from hashed
{%- endmacro %}
