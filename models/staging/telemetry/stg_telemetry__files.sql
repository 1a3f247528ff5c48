{{ config(unique_key='source_file', post_hook="{{ warn(unread_files('telemetry')) }}") }}

{{ track_files(source('dumps', 'telemetry'), extensions=['json', 'ndjson', 'jsonl', 'parquet']) }}
