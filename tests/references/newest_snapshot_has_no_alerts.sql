{{ config(severity='warn') }}

select message from {{ ref('wiki_reference_alerts') }}
where is_newest_snapshot
