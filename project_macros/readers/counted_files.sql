{# The one rule for files that repeat, correct or add to others. docs/files.md states it. #}

{% macro counted_files(files, staged, contents, slice, measures={}) -%}
    {%- set own_columns = (slice | list + measures | list) | join(', ') -%}
    {%- set columns = 'source_file, version, ' ~ own_columns ~ ', fingerprint' -%}
    {%- set types = {
        'source_file': 'string', 'version': 'string', 'fingerprint': 'string', 'arrival': 'integer',
        'overlap': 'string', 'is_replaced': 'boolean', 'is_counted': 'boolean', 'replaced_by': 'string',
    } -%}
    with

    staged as (
        select source_file, built.version, files.folder, files.is_present, files.modified_at
        from {{ built_partitions(staged) }} as built
        inner join {{ files }} as files using (source_file)
    ),

    known as (
        {% if is_incremental() -%}
        select * from {{ this }}
        {%- else -%}
        select {% for name, type in dict(types, **dict(slice, **measures)).items() -%}
            null::{{ type }} as {{ name }}{{ ', ' if not loop.last }}
        {%- endfor %} limit 0
        {%- endif %}
    ),

    -- An edit of the staging SQL can move a file's rows to other slices. It then arrives anew.
    regrouped as (
        select distinct source_file from (
            select source_file, {{ slice | join(', ') }} from {{ contents }}
            except
            select source_file, {{ slice | join(', ') }} from known
        ) as new_slices
    ),

    -- Each step reads the one before it once, since Spark plans a query anew for every mention.
    -- A file that was replaced and deleted arrives anew when it is put back.
    known_files as (
        select
            known.*, staged.is_present, staged.modified_at,
            known.version = staged.version and regrouped.source_file is null
            and not bool_or(known.is_replaced and staged.is_present) over (partition by known.source_file) as is_kept,
            corrector.version != 'withdrawn' as is_corrected
        from known
        inner join staged on known.source_file = staged.source_file
        left join regrouped on known.source_file = regrouped.source_file
        left join staged as corrector on known.replaced_by = corrector.source_file
    ),

    all_slices as (
        select
            {{ columns }}, is_present, modified_at, is_kept, false as has_arrived,
            arrival, overlap, is_replaced, is_counted, replaced_by, is_corrected
        from known_files
        union all
        select
            source_file, staged.version, {{ own_columns }},
            md5(concat_ws('|', {{ slice | join(', ') }}, coalesce(contents.figures, staged.version))),
            is_present, modified_at, false, true, null, null, false, false, null, false
        from staged
        anti join (select source_file from known_files where is_kept) as kept using (source_file)
        left join {{ contents }} as contents using (source_file)
    ),

    copies as (
        select
            *,
            bool_or(has_arrived or is_kept and is_present) over copy as is_at_hand,
            bool_or(is_kept and is_counted) over copy as has_counted_copy,
            min(if(has_arrived, source_file, null)) over copy as first_new_copy,
            -- What was corrected stays out under any name, until its correction is withdrawn.
            if(
                bool_or(has_arrived) over copy,
                max(if(is_kept and is_corrected and not is_replaced, replaced_by, null)) over copy,
                max(if(is_kept and is_corrected, replaced_by, null)) over copy
            ) as corrector,
            bool_or(has_arrived) over () as has_any_arrived,
            coalesce(max(arrival) over (), 0) + 1 as next_arrival
        from all_slices
        window copy as (partition by fingerprint)
    ),

    slices as {{ materialized() }} (
        select
            *,
            case
                when is_kept and is_counted then 'earlier'
                when has_arrived and source_file = first_new_copy and not has_counted_copy and corrector is null then 'fresh'
                when is_counted and not is_at_hand then 'rewritten'
            end as part
        from copies
    ),

    verdicts as (
        {{ caller('slices') }}
    ),

    judged as (
        select
            {{ columns }}, is_present, verdicts.new_file,
            coalesce(arrival, next_arrival) as arrival,
            if(has_any_arrived, verdicts.overlap, slices.overlap) as overlap,
            coalesce(corrector, if(verdicts.overlap = 'replaced', verdicts.new_file, null)) as corrected_by,
            -- To delete a refused file settles it.
            has_arrived and not is_present and coalesce(
                bool_or(verdicts.overlap = 'unclear') over (partition by {{ slice | join(', ') }}), false
            ) as is_given_up,
            -- Renamed or archived: a copy stands for it.
            not is_present and (is_replaced and replaced_by is null or is_kept and is_at_hand) as has_moved
        from slices
        left join verdicts using (fingerprint)
        where is_kept or has_arrived
    )

    select
        {{ columns }},
        arrival,
        case
            when coalesce(overlap, '') != 'unclear' then overlap
            when not bool_or(is_given_up) over (partition by {{ slice | join(', ') }})
                then {{ refuse_overlap('(select max(folder) from staged)', 'new_file', 'source_file') }}
        end as overlap,
        has_moved or is_given_up or corrected_by is not null and not is_present as is_replaced,
        row_number() over (
            partition by fingerprint order by has_moved or is_given_up, arrival desc, source_file
        ) = 1 and not (has_moved or is_given_up) and corrected_by is null as is_counted,
        if(has_moved, null, corrected_by) as replaced_by
    from judged
{%- endmacro %}


{% macro overlap_verdict(old, new, repeated, is_correction, is_addition, can_replace='true') -%}
    {%- set choice = var('overlapping_files') -%}
    {%- if choice not in ('ask', 'replace', 'add') -%}
        {%- do exceptions.raise_compiler_error('overlapping_files is ' ~ choice ~ '. Set it to ask, replace or add.') -%}
    {%- endif -%}
    case
        -- Mostly other things, or a few stragglers.
        when 2 * {{ repeated }} <= least({{ old }}, {{ new }}) or 10 * {{ new }} <= {{ old }} then null
        when ({{ is_correction }}) and {{ can_replace }} then 'replaced'
        when ({{ is_addition }}) or {{ choice == 'add' }} then 'added'
        when {{ choice == 'replace' }} and {{ can_replace }} then 'replaced'
        else 'unclear'
    end
{%- endmacro %}


{% macro refuse_overlap(folder, new_file, old_file) -%}
    {%- set advice -%}
        concat(
            'To count it in that file''s place, run dbt build --vars ''{overlapping_files: replace}'' (it must hold',
            ' all that file''s countries, if any). To count both, run dbt build --vars ''{overlapping_files: add}''.',
            ' If that is usual for this source, set the var in dbt_project.yml.',
            ' To leave it out, delete it or run dbt run-operation withdraw --args ''{source: ', {{ folder }},
            ', file: "', {{ new_file }}, '"}'''
        )
    {%- endset -%}
    {{ refuse(
        folder ~ " || '/' || " ~ new_file ~ " || ' covers what ' || " ~ old_file ~ " || ' did, and may correct it or add to it'",
        advice=advice
    ) }}
{%- endmacro %}


{% macro repeated_items(items, slices, slice) -%}
    {%- set on = slice | join(', ') -%}
    with

    shared as (
        select
            source_file, {{ on }}, fingerprint, part, is_at_hand,
            bool_or(part = 'rewritten') over (partition by source_file, {{ on }}) as was_there
        from {{ slices }}
        qualify
            bool_or(part = 'fresh') over (partition by {{ on }})
            and bool_or(part = 'earlier') over (partition by {{ on }})
    ),

    new_items as (
        select
            {{ on }}, item_id,
            max(item_version) as item_version,
            min(source_file) as new_file,
            bool_or(was_there) as was_there,
            count(*) over (partition by {{ on }}) as new_count
        from {{ items }}
        inner join shared using (source_file, {{ on }})
        where shared.part = 'fresh' and item_id is not null
        group by {{ on }}, item_id
    )

    select
        shared.fingerprint,
        not shared.is_at_hand as is_gone,
        min(new_items.new_file) as new_file,
        bool_or(new_items.was_there) as was_there,
        count(*) as old_count,
        max(new_items.new_count) as new_count,
        count(new_items.new_file) as repeated_count,
        count(case when new_items.item_version > old_items.item_version then 1 end) as newer_count,
        bool_and(
            new_items.new_file is not null and (new_items.item_version < old_items.item_version) is not true
        ) as is_superseded
    from {{ items }} as old_items
    inner join shared using (source_file, {{ on }})
    left join new_items using ({{ on }}, item_id)
    where shared.part = 'earlier'
    group by shared.fingerprint, shared.is_at_hand
    having count(new_items.new_file) > 0
{%- endmacro %}


{% macro add_missing_column(name, type) -%}
    {%- if execute and is_incremental() and name not in column_types('select * from ' ~ this) -%}
        alter table {{ this }} add column {{ name }} {{ type }}
    {%- endif -%}
{%- endmacro %}
