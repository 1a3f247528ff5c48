{{ config(
    unique_key='source_file',
    post_hook="{{ alert(unread_files('telemetry'), kind='unread_file') }}"
) }}

{{ track_files(
    source('dumps', 'telemetry'), extensions=['json', 'ndjson', 'jsonl', 'parquet', 'zip']
) }}
