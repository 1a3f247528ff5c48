{{ config(
    unique_key='source_file',
    post_hook="{{ alert(unread_files('pageviews'), kind='unread_file') }}"
) }}

{{ track_files(source('dumps', 'pageviews'), extensions=['parquet', 'csv', 'tsv', 'zip']) }}
