{% macro newest_dump(files, key, fields={}, columns={}, ignore=[], leave_out=[], keep_snapshots=7, keep_changes=none,
    max_shrink=none, max_loss={}, groups=none, partial_files=none, hashed_in_order=[]) -%}
{%- if files is string %}{% do tideline.refuse_declaration("files must be the ref(…) of a dump_files model") %}{% endif -%}
{%- set dump = tideline.declared_dump(key, fields, columns, {
    'ignore': ignore, 'leave_out': leave_out, 'keep_snapshots': keep_snapshots, 'keep_changes': keep_changes,
    'max_shrink': max_shrink, 'max_loss': max_loss, 'groups': groups, 'partial_files': partial_files,
    'hashed_in_order': hashed_in_order,
}) -%}
{%- do config(materialized='dump', meta={'dump': dump}) -%}
-- files: {{ files.render() }}
{{ tideline.records_of_days(dump, 'is_newest') }}
{%- endmacro %}
