{{ config(meta={'is_portable': true}) }}

-- From marts alone, so that the published copy needs no files for it.

{{ dump_changed_values(ref('ip_changes'), ref('ip_history'), ref('ip_snapshots')) }}
