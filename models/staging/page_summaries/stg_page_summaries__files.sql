{{ config(unique_key='source_file', post_hook="{{ warn(unread_files('page_summaries')) }}") }}

{{ track_files(
    source('dumps', 'page_summaries'),
    extensions=['json', 'ndjson', 'jsonl', 'csv', 'tsv', 'parquet']
) }}
