-- No CTE and no GROUP BY: the server must be able to merge this view into a reader's key lookup.

select
    records.ip,
    nullif(records.organization, '') as org,
    records.client_count,
    records.client_countries as countries,
    nullif(records.concentration_city, '') as conc_city,
    nullif(records.concentration_country, '') as conc_country,
    nullif(records.location_country, '') as location_country,
    {{ set_as_json('risks', 'risk') }} as risks,
    {{ set_as_json('behaviors', 'behavior') }} as behaviors,
    {{ set_as_json('client_types', 'client_type') }} as types,
    {{ set_as_json('proxies', 'proxy') }} as proxies,
    {{ set_as_json('tunnels', 'operator') }} as tunnels,
    {{ set_as_json('services', 'service') }} as services,
    {{ set_as_json('ai_types', 'ai_type') }} as ai_types
from {{ source('serving', 'ip_records') }} as records
