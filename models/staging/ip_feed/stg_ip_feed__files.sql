{{ track_files(source('dumps', 'ip_feed'), extensions=['json', 'ndjson', 'jsonl']) }}
