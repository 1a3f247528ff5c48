{{ config(materialized='view') }}

select * from {{ distinct_pages() }}
