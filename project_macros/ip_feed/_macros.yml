macros:
  - name: canonical_address
    description: >
      An address or network as canonical text (RFC 5952), or null if it is neither. A network loses
      its host bits, and an IPv4-mapped address is written with dots.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: octets
    description: The numbers of a dotted address.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: ipv6_groups
    description: An IPv6 address as eight integers, or null.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: network_part
    description: An address's groups with the bits after the prefix length in `written` cleared.
    arguments:
      - {name: groups, type: string, description: A SQL expression for a list of integers.}
      - {name: group_count, type: integer, description: How many groups.}
      - {name: group_bits, type: integer, description: The bits in each.}

  - name: ipv6_text
    description: Eight integers as canonical text.
    arguments:
      - {name: groups, type: string, description: A SQL expression.}

  - name: ip_feed_fields
    description: >
      The feed's fields, declared once: each column's JSON path and type. The reader, the hash, the
      diff and the marts follow from it.

  - name: first_ip_feed_columns
    description: The columns that enter a record's hash by their place.

  - name: ip_feed_lists
    description: The columns of the feed that are lists.

  - name: ip_feed_compared_columns
    description: >
      Each field's name in the dump, in order, with the column by which two days are compared.
