{% macro double_bits(number) -%}
    {{ spelled(
        '{0}::bit::bigint',
        spark="if({0} is null, null, reflect('java.lang.Double', 'doubleToLongBits', {0})::bigint)"
    ).format(number) }}
{%- endmacro %}


{% macro row_fingerprint(alias) -%}
    {{ spelled('hash({})', spark='xxhash64(to_json(struct({}.*)))').format(alias) }}
{%- endmacro %}


{% macro line_hash(line) -%}
    {{ spelled('md5_number', spark='xxhash64') }}({{ line }})
{%- endmacro %}
