"""The queries of PostgreSQL's catalog. They work on version 14 and later."""

from tideline.delivery.databases.postgres.names import RELATIONS
from tideline.delivery.databases.postgres.types import TYPE_FACTS

# The table `{oid}` and its partitions.
TREE = "(select {oid}::oid union select relid::oid from pg_partition_tree({oid}))"
RELATION = f"""
    select pg_class.oid, relkind, relispopulated from {RELATIONS}
    where nspname = {{schema}} and relname = {{name}} and relkind in ('r', 'p', 'v', 'm', 'f')
"""
WRITES = f"""
    select
        string_agg(pg_relation_filenode(relid)::text, ' ' order by relid),
        sum(n_tup_ins + n_tup_upd + n_tup_del)
    from pg_stat_user_tables
    where relid in {TREE} and current_setting('track_counts')::boolean
"""
ABOUT = f"""
    select
        exists (select from pg_class where oid in {TREE} and relhasrules)
        or exists (
            select from pg_trigger where tgrelid in {TREE} and not tgisinternal and tgenabled != 'D'
        )
        -- An exclusion constraint alters nothing, but it too makes the order of writes matter.
        or exists (select from pg_index where indrelid in {TREE} and indisexclusion)
        -- The order of writes goes by the whole table, and may not foresee this key's cascade.
        or exists (
            select from pg_constraint
            where confrelid in {TREE} and confrelid != {{oid}} and conparentid = 0
        ) as may_alter,
        (
            select string_agg(distinct rule, ' ') from (
                select pg_get_constraintdef(oid) from pg_constraint
                where conrelid in {TREE} and contype = 'c'
                union all
                select pg_get_partkeydef(oid) from pg_class where oid in {TREE}
            ) as rules (rule)
        ) as checks
"""
HEIRS = f"""
    with recursive heirs (oid) as (
        select inhrelid from pg_inherits where inhparent = {{oid}}
        union
        select inhrelid from pg_inherits join heirs on inhparent = oid
    )
    select nspname, relname from {RELATIONS} where pg_class.oid in (table heirs)
"""
# A domain counts as its base type.
COLUMNS = f"""
    with recursive typed (attnum, type, modifier, is_required, fallback) as (
        select attnum, atttypid, atttypmod, attnotnull and not exists (
            -- From version 18, NOT NULL may be NOT VALID, and old rows may then hold NULL.
            select from pg_constraint
            where conrelid = attrelid and conkey[1] = attnum and contype = 'n' and not convalidated
        ), null::text collate "C"
        from pg_attribute where attrelid = {{oid}} and attnum > 0 and not attisdropped
        union all
        select attnum, typbasetype, typtypmod, is_required or typnotnull,
            coalesce(fallback, typdefault)
        from typed join pg_type on oid = type and typtype = 'd'
    )
    select
        attname, is_required, attgenerated != '' as is_generated, attidentity != '' as is_identity,
        coalesce(pg_get_expr(adbin, adrelid), fallback) as expression,
        attidentity = 'a' as is_fixed, type != atttypid as is_domain,
        exists (
            select from pg_constraint
            where conrelid = attrelid and typed.attnum = any (conkey) and confmatchtype = 'f'
                and cardinality(conkey) > 1
            union all
            select from pg_index
            where indrelid = attrelid and typed.attnum = any (indkey)
                and pg_get_indexdef(indexrelid) ~ 'NULLS NOT DISTINCT'
        ) or attname in (
            select attname from pg_attribute where attrelid in {TREE} and attnotnull
        ) and not is_required as minds_null,
        nullif(nullif(attcollation, typcollation), 0)::regcollation::text as collation_name,
        {TYPE_FACTS}
    from typed
    join pg_type on pg_type.oid = type and typtype != 'd'
    join pg_attribute on attrelid = {{oid}} and pg_attribute.attnum = typed.attnum
    left join pg_attrdef on adrelid = attrelid and adnum = typed.attnum
    order by typed.attnum
"""
# The table's indexes, and the unique ones that a partition has by itself.
INDEXES = f"""
    select
        indisprimary, indisunique, indisexclusion, pg_get_expr(indpred, indrelid) as condition,
        case
            when indrelid != {{oid}} then coalesce(pg_get_partition_constraintdef(indrelid), 'true')
        end as partition,
        substring(pg_get_indexdef(indexrelid) from ' (USING .*)') as definition,
        array(
            select (select attname::text from pg_attribute
                where attrelid = indrelid and attnum = indkey[place - 1])
            from generate_series(1, indnkeyatts) as place
        ) as names,
        array(
            select pg_get_indexdef(indexrelid, place, false)
            from generate_series(1, indnkeyatts) as place
        ) as terms,
        array(
            select nullif(indcollation[place - 1], 0)::regcollation::text
            from generate_series(1, indnkeyatts) as place
        ) as collations
    from pg_index
    where indrelid in {TREE} and indisvalid and (
        indrelid = {{oid}} or (indisunique and indexrelid not in (select inhrelid from pg_inherits))
    )
    order by not indisprimary, indexrelid
"""
# The sequence of an identity, or the one that a default calls, and whether the user may move it.
SEQUENCE = """
    select
        seqrelid::regclass::text,
        has_sequence_privilege(seqrelid, 'select') and has_sequence_privilege(seqrelid, 'update')
    from pg_sequence
    where seqrelid = to_regclass(coalesce(
        {called},
        pg_get_serial_sequence(coalesce(pg_partition_root({oid}), {oid})::text, {column})
    ))
"""
FOREIGN_KEYS = f"""
    with places as (
        select pg_class.oid, array[nspname, relname]::text[] as place, array(
            select array[nspname, relname]::text[] from pg_partition_ancestors(pg_class.oid)
            join ({RELATIONS}) on pg_class.oid = relid
            offset 1
        ) as ancestors
        from {RELATIONS}
        where pg_class.oid in (select unnest(array[conrelid, confrelid]) from pg_constraint)
    )
    select
        conname, child.place as child, parent.place as parent, confdeltype, confupdtype,
        condeferrable, child.ancestors as child_ancestors,
        case when conparentid = 0 then parent.ancestors end as parent_ancestors,
        coalesce(pg_get_partition_constraintdef(confrelid), 'true') as partition,
        array(
            select attname::text from pg_attribute
            where attrelid = confrelid and attnum > 0 and not attisdropped and conparentid = 0
                and cardinality(parent.ancestors) > 0
        ) as parent_columns,
        -- Columns that are new in version 18 are read in a way that older ones allow.
        to_jsonb(pg_constraint) @> '{{"conperiod": true}}' as is_temporal,
        array(
            select attname::text from unnest(conkey) with ordinality as part (number, place)
            join pg_attribute on attrelid = conrelid and attnum = number order by part.place
        ) as columns,
        array(
            select attname::text from unnest(confkey) with ordinality as part (number, place)
            join pg_attribute on attrelid = confrelid and attnum = number order by part.place
        ) as referenced
    from pg_constraint
    join places as child on child.oid = conrelid
    join places as parent on parent.oid = confrelid
    where contype = 'f' and not to_jsonb(pg_constraint) @> '{{"conenforced": false}}'
    -- Each partition of a child repeats its table's key.
    and not exists (
        select from pg_constraint as whole
        where whole.oid = pg_constraint.conparentid and whole.conrelid != pg_constraint.conrelid
    )
    order by pg_constraint.oid
"""
