select
    day,
    md5(countries.version || cities.version) as version
from {{ built_partitions(ref('int_outages__country_days')) }} as countries
inner join {{ built_partitions(ref('int_outages__changed_cities')) }} as cities using (day)
