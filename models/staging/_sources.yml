sources:
  - name: dumps
    description: >
      The folders under `TIDELINE_DATA`. Each source is a listing with one row per file; the
      staging models read the files that are new. The columns here are the fields that they read
      from those files. Freshness goes by the newest file that a source has ever had, and a source
      that has never had one passes.
    config:
      meta:
        external_location: "(select unnest(list_source_files('{identifier}'), recursive := true))"
      loaded_at_query: "{{ tideline.newest_data_at(source_node.identifier) }}"
      freshness:
        warn_after: {count: 36, period: hour}
        error_after: {count: 3, period: day}
    tables:
      - name: ip_feed
        description: Daily dumps of Spur's IP reputation feed, as JSON lines.
        columns:
          - name: ip
            description: The address, which is the key. Any spelling of an IPv6 address will do.
          - name: network
            description: An IPv6 network in CIDR form, which is the key where `ip` is absent.
          - {name: organization, description: '{{ doc("ip__organization") }}'}
          - {name: as.number, description: '{{ doc("ip__as_number") }}'}
          - {name: as.organization, description: '{{ doc("ip__as_organization") }}'}
          - {name: infrastructure, description: '{{ doc("ip__infrastructure") }}'}
          - {name: client.count, description: '{{ doc("ip__client_count") }}'}
          - {name: client.countries, description: '{{ doc("ip__client_countries") }}'}
          - {name: client.spread, description: '{{ doc("ip__client_spread") }}'}
          - {name: ai.operator, description: '{{ doc("ip__ai_operator") }}'}
          - name: client.concentration.geohash
            description: '{{ doc("ip__concentration_geohash") }}'
          - {name: client.concentration.city, description: '{{ doc("ip__concentration_city") }}'}
          - {name: client.concentration.state, description: '{{ doc("ip__concentration_state") }}'}
          - name: client.concentration.country
            description: '{{ doc("ip__concentration_country") }}'
          - {name: client.concentration.skew, description: '{{ doc("ip__concentration_skew") }}'}
          - name: client.concentration.density
            description: '{{ doc("ip__concentration_density") }}'
          - {name: location.city, description: '{{ doc("ip__location_city") }}'}
          - {name: location.state, description: '{{ doc("ip__location_state") }}'}
          - {name: location.country, description: '{{ doc("ip__location_country") }}'}
          - name: client.proxies
            description: The proxy networks seen on the address, as a list.
          - name: client.behaviors
            description: The behaviors of the address's clients, as a list.
          - {name: client.types, description: "The kinds of client behind the address, as a list."}
          - {name: services, description: "The services that the address runs, as a list."}
          - {name: risks, description: "The risks that the feed gives the address, as a list."}
          - {name: ai.types, description: "The kinds of AI activity on the address, as a list."}
          - name: tunnels
            description: >
              The VPNs and proxies that use the address, each with `type`, `operator`, `anonymous`,
              `entries` and `exits`.
      - name: pageviews
        description: Wikimedia's hourly pageview counts by city, as Parquet, CSV or TSV.
        columns:
          - {name: year, description: The year of the views. It may come from a `year=` folder.}
          - {name: month, description: "The month, 1 to 12. It may come from a `month=` folder."}
          - {name: day, description: The day of the month. It may come from a `day=` folder.}
          - name: hour
            description: The hour of the day, 0 to 23. Without it, the data is daily.
          - name: agent_type
            description: Who made the views. Only `user` counts; without it, every row does.
          - name: country_code
            description: The country's code. `--` is left out, and `NA` is Namibia.
          - {name: subdivision, description: The city's state or province. Optional.}
          - {name: city, description: "The city's name, or `Unknown`, which counts as a city."}
          - name: view_count
            description: The page views that the row stands for. Without it, one.
      - name: page_summaries
        description: Monthly results of Wikimedia Deutschland's reference scraper.
        config:
          # A month between snapshots, and time for the dump and the scraper to run.
          freshness:
            warn_after: {count: 45, period: day}
            error_after: {count: 60, period: day}
        columns:
          - {name: snapshot, description: '{{ doc("page__snapshot") }}'}
          - {name: wiki_db, description: '{{ doc("page__wiki_db") }}'}
          - {name: page_id, description: '{{ doc("page__page_id") }}'}
          - {name: page_namespace, description: '{{ doc("page__page_namespace") }}'}
          - {name: page_title, description: '{{ doc("page__page_title") }}'}
          - {name: revision_id, description: '{{ doc("page__revision_id") }}'}
          - {name: revision_timestamp, description: '{{ doc("page__revision_timestamp") }}'}
          - {name: html_length, description: '{{ doc("page__html_length") }}'}
          - {name: wikitext_length, description: '{{ doc("page__wikitext_length") }}'}
          - name: automatic_ref_names_count
            description: '{{ doc("page__automatic_ref_names_count") }}'
          - name: automatic_ref_name_usages_count
            description: '{{ doc("page__automatic_ref_name_usages_count") }}'
          - {name: identical_ref_count, description: '{{ doc("page__identical_ref_count") }}'}
          - {name: list_defined_ref_count, description: '{{ doc("page__list_defined_ref_count") }}'}
          - {name: nested_ref_count, description: '{{ doc("page__nested_ref_count") }}'}
          - name: ref_by_top_ref_transclusion_count
            description: '{{ doc("page__ref_by_top_ref_transclusion_count") }}'
          - name: ref_by_transclusion_count
            description: '{{ doc("page__ref_by_transclusion_count") }}'
          - {name: ref_count, description: '{{ doc("page__ref_count") }}'}
          - {name: reflist_count, description: '{{ doc("page__reflist_count") }}'}
          - name: refs_with_solely_transclusion_count
            description: '{{ doc("page__refs_with_solely_transclusion_count") }}'
          - name: refs_with_transclusions_count
            description: '{{ doc("page__refs_with_transclusions_count") }}'
          - {name: ref_with_name_count, description: '{{ doc("page__ref_with_name_count") }}'}
          - {name: similar_ref_count, description: '{{ doc("page__similar_ref_count") }}'}
          - {name: subref_count, description: '{{ doc("page__subref_count") }}'}
          - {name: transclusion_count, description: '{{ doc("page__transclusion_count") }}'}
          - {name: unique_name_count, description: '{{ doc("page__unique_name_count") }}'}
          - name: potential_ref_transclusions
            description: '{{ doc("page__potential_ref_transclusions") }}'
          - name: potential_transclusions_with_top_level_refs
            description: '{{ doc("page__potential_transclusions_with_top_level_refs") }}'
          - name: ref_error_counts_by_type
            description: '{{ doc("page__ref_error_counts_by_type") }}'
          - name: transclusions_inside_refs
            description: '{{ doc("page__transclusions_inside_refs") }}'
          - {name: ref_reuse_counts, description: '{{ doc("page__ref_reuse_counts") }}'}
          - {name: main_ref_count, description: '{{ doc("page__main_ref_count") }}'}
          - {name: reflist_item_count, description: '{{ doc("page__reflist_item_count") }}'}
          - {name: ref_reuse_count, description: '{{ doc("page__ref_reuse_count") }}'}
          - name: reflist_subref_item_count
            description: '{{ doc("page__reflist_subref_item_count") }}'
          - {name: subref_reuse_count, description: '{{ doc("page__subref_reuse_count") }}'}
          - name: subrefs_with_errors_count
            description: '{{ doc("page__subrefs_with_errors_count") }}'
          - name: ratio_subrefs_to_main_refs
            description: '{{ doc("page__ratio_subrefs_to_main_refs") }}'
          - name: potential_subref_transclusions
            description: '{{ doc("page__potential_subref_transclusions") }}'
          - name: subref_error_counts_by_type
            description: '{{ doc("page__subref_error_counts_by_type") }}'
          - name: transclusions_inside_subrefs
            description: '{{ doc("page__transclusions_inside_subrefs") }}'
      - name: telemetry
        description: Firefox main pings, raw or as exported from BigQuery.
        columns:
          - name: id
            description: >
              The ping's own id, which shows when a file repeats another. In an export,
              `document_id`.
          - name: clientId
            description: >
              The id of the Firefox profile that sent the ping. In an export, `client_id`.
          - name: application.buildId
            description: >
              The build's id, which starts with its date. In an export, `application.build_id`.
          - {name: application.channel, description: "The release channel, such as `nightly`."}
          - name: environment.system.os.name
            description: The operating system, such as `Windows_NT`. In an export, `normalized_os`.
          - name: creationDate
            description: When the ping was made. In an export, `submission_timestamp` is used.
          - name: payload.histograms.FX_TAB_SWITCH_SPINNER_VISIBLE_MS
            description: >
              How long tab spinners showed: `values` maps a bucket's lower edge in milliseconds, up
              to 1000, to a count. In an export, JSON text under a name in either case.
          - name: payload.histograms.FX_TAB_SWITCH_SPINNER_VISIBLE_LONG_MS
            description: >
              A second histogram of tab spinners, with edges up to 64000 milliseconds, that only old
              Firefox sends.
