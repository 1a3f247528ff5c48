{{ track_files(source('dumps', 'telemetry'), extensions=['json', 'ndjson', 'jsonl', 'parquet']) }}
