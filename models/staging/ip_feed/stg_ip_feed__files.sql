{{ track_files(
    source('dumps', 'ip_feed'), extensions=['json', 'ndjson', 'jsonl'], longest_line=longest_line()
) }}
