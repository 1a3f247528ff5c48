{{ track_files(source('dumps', 'pageviews'), extensions=['parquet', 'csv', 'tsv']) }}
