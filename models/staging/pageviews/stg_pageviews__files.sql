{{ config(unique_key='source_file', post_hook="{{ warn(unread_files('pageviews')) }}") }}

{{ track_files(source('dumps', 'pageviews'), extensions=['parquet', 'csv', 'tsv']) }}
