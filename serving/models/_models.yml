version: 2

models:
  - name: ip_reputation
    description: >
      One row per address or network, in the shape that ipoid's clients read. Lists are JSON
      arrays, and unknown text is null.
    columns:
      - {name: ip, description: The address or network in canonical text.}
      - {name: org, description: The organization that uses the address.}
      - {name: client_count, description: The number of clients seen behind the address.}
      - {name: countries, description: The number of countries that they came from.}
      - {name: conc_city, description: The city where the clients concentrate.}
      - {name: conc_country, description: The country where the clients concentrate.}
      - {name: location_country, description: The country of the address.}
      - {name: risks, description: Risks.}
      - {name: behaviors, description: The clients' behaviors.}
      - {name: types, description: The clients' device types.}
      - {name: proxies, description: Proxy networks.}
      - {name: tunnels, description: The operator of each tunnel that names one.}
      - {name: services, description: Services running on the address.}
      - {name: ai_types, description: Kinds of AI activity.}

  - name: ip_key
    description: >
      A function. Gives the key of the row for an address in any spelling: the address itself if it
      is listed, or else the smallest listed network that contains it, or else null.

  - name: ip_text
    description: A function. Gives the canonical text (RFC 5952) of an address's 4 or 16 bytes.
