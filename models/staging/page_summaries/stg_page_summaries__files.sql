{{ config(
    unique_key='source_file',
    post_hook="{{ alert(unread_files('page_summaries'), kind='unread_file') }}"
) }}

{{ track_files(
    source('dumps', 'page_summaries'),
    extensions=['json', 'ndjson', 'jsonl', 'csv', 'tsv', 'parquet', 'zip']
) }}
