{{ config(unique_key='source_file', post_hook="{{ warn(unread_files('ip_feed')) }}") }}

{{ track_files(
    source('dumps', 'ip_feed'), extensions=['json', 'ndjson', 'jsonl'], longest_line=longest_line()
) }}
