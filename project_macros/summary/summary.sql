{% macro summary(days=7) %}
    {%- set alerts = mart_rows('alerts', "
        select
            replace(kind, '_', ' ') as alert,
            coalesce(first_day, raised_at::date) as since,
            message as detail
        from {mart}
        where is_open
        order by severity, kind, since, message
    ") -%}
    {%- set sections = [
        summary_section('Changes in the IP feed', 'ip_snapshots', "
            select snapshot_date as day, record_count as records, inserted, updated, removed, unchanged
            from (select * from {mart} order by snapshot_date desc limit " ~ days | int ~ ")
            order by snapshot_date
        "),
        summary_section('Last delivery', 'deliveries', "
            select
                table_name as " ~ adapter.quote('table') ~ ", left(started_at::string, 16) || ' UTC' as began,
                outcome, inserted, updated, deleted, remaining
            from {mart}
            qualify started_at = max(started_at) over (partition by table_name)
            order by inserted + updated + deleted desc, table_name
        "),
        '## Open alerts\n\n' ~ (markdown_table(alerts) if alerts else 'None.'),
    ] -%}
    {%- do print(sections | select | join('\n\n')) -%}
{% endmacro %}


{% macro summary_section(title, mart, query) %}
    {%- set rows = mart_rows(mart, query) -%}
    {{ return('## ' ~ title ~ '\n\n' ~ markdown_table(rows) if rows else '') }}
{% endmacro %}
