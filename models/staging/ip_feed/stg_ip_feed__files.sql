{{ config(
    unique_key='source_file',
    post_hook="{{ alert(unread_files('ip_feed'), kind='unread_file') }}"
) }}

{{ track_files(
    source('dumps', 'ip_feed'), extensions=dump_formats(), longest_line=longest_line()
) }}
