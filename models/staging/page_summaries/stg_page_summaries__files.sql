{{ track_files(
    source('dumps', 'page_summaries'), extensions=['json', 'ndjson', 'jsonl', 'csv', 'tsv']
) }}
