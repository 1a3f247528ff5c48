{% test has_grain(model, columns, partitions=none) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    {% if partitions %}where {{ is_stale(partitions) }}{% endif %}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
