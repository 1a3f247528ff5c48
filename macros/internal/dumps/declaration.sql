{% macro declared_dump(key, fields, columns, options) %}
    {%- if fields is not mapping or columns is not mapping or not (fields or columns) -%}
        {%- do tideline.refuse_declaration("fields must be a dict of names and types, such as {'sku': 'text'}") -%}
    {%- endif -%}
    {%- set declared = tideline.declared_fields(fields) + tideline.declared_columns(columns) -%}
    {%- set keys = [key] if key is string else key or [none] -%}
    {%- set ignored = [options.ignore] if options.ignore is string else options.ignore or [] -%}

    {%- set taken, used = {}, [] -%}
    {%- for field in declared -%}
        {%- do tideline.check_type(field.type, field.name) -%}
        {%- set is_list = field.type is not string -%}
        {%- set as_key = keys | select('in', [field.name, field.column]) | list -%}
        {%- set as_ignored = [] -%}
        {%- for name in ignored if not as_key and (field.name ~ '.').startswith(name ~ '.') %}{% do as_ignored.append(name) %}{% endfor -%}
        {%- do used.extend(as_ignored + ([] if is_list else as_key)) -%}
        {%- do field.update({
            'is_list': is_list,
            'is_key': as_key != [],
            'key_position': keys.index(as_key[0]) if as_key else none,
            'is_ignored': as_ignored != [],
            'compared': field.column ~ '_id' if is_list else field.column,
            'stored': tideline.quoted_name('field_' ~ field.column),
            'stored_compared': tideline.quoted_name('field_' ~ field.column ~ ('_id' if is_list else '')),
        }) -%}
        {%- for column in [field.column, field.compared] | unique -%}
            {%- if column | lower in taken -%}
                {%- do tideline.refuse_declaration(
                    taken[column | lower] ~ " and " ~ field.name ~ " would share the column " ~ column
                    ~ ". Give one of them another in columns={'name': {'path': …, 'type': …}}"
                ) -%}
            {%- endif -%}
            {%- do taken.update({column | lower: field.name}) -%}
        {%- endfor -%}
    {%- endfor -%}

    {%- set names = declared | map(attribute='name') | sort | join(', ') -%}
    {%- for name in keys if name not in used -%}
        {%- do tideline.refuse_declaration("the key " ~ name ~ " is no field with a single value. The fields are " ~ names) -%}
    {%- endfor -%}
    {%- for name in ignored if name not in used -%}
        {%- do tideline.refuse_declaration(name ~ " is to be ignored, and is no field outside the key. The fields are " ~ names) -%}
    {%- endfor -%}

    {%- set key_columns = declared | selectattr('is_key') | map(attribute='column') | list -%}
    {%- set own = {} -%}
    {%- for name in ['snapshot_date', 'record_hash', 'record_id', 'reading_id'] -%}
        {%- do own.update({name: tideline.own_name(name, taken)}) -%}
    {%- endfor -%}
    {%- for name in ['change', 'changed_fields', 'field', 'old_value', 'new_value'] -%}
        {%- do own.update({name: tideline.own_name(name, key_columns)}) -%}
    {%- endfor -%}

    {%- set readings, types = {}, {} -%}
    {%- for field in declared -%}
        {%- do types.update({field.column: tideline.stored_type(field)}) -%}
        {%- do readings.update({field.column: field.column ~ ':' ~ local_md5(tojson([field.paths, field.type, field.rule]))[:8]}) -%}
    {%- endfor -%}
    {%- set line_type, spellings = tideline.line_type_of(declared) -%}
    {{ return(dict(
        tideline.checked_limits(options),
        fields=declared,
        stored_key=declared | selectattr('is_key') | map(attribute='stored') | join(', '),
        own=own,
        line_type=line_type,
        spellings=spellings,
        layout={
            'types': types, 'key': key_columns | sort, 'hashed_in_order': options.hashed_in_order,
            'ignored': declared | selectattr('is_ignored') | map(attribute='column') | sort,
        },
        readings=readings,
        recipe=local_md5(tojson([readings.values() | sort, key_columns | sort]))
    )) }}
{% endmacro %}


{% macro declared_fields(fields, parents=[]) %}
    {%- set declared = [] -%}
    {%- for name, type in fields.items() -%}
        {%- set path = parents + tideline.field_path(name) -%}
        {%- if type is mapping and type -%}
            {%- do declared.extend(tideline.declared_fields(type, path)) -%}
        {%- else -%}
            {#- brand.name is a name inside brand, or a name with a dot in it. -#}
            {%- set dotted = path | join('.') -%}
            {%- do declared.append({
                'column': path | join('_'), 'name': dotted, 'names': [dotted], 'type': type, 'rule': none,
                'paths': [path, [dotted]] if path[1:] else [path],
            }) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(declared) }}
{% endmacro %}


{% macro declared_columns(columns) %}
    {%- set declared = [] -%}
    {%- for column, field in columns.items() -%}
        {%- if field is not mapping or not field.get('path') or field.get('type') is mapping
            or field | reject('in', ['path', 'type', 'rule', 'called']) | list -%}
            {%- do tideline.refuse_declaration("the column " ~ column ~ " needs the form {'path': 'brand.name', 'type': 'text'}") -%}
        {%- endif -%}
        {%- set paths = [] -%}
        {%- for name in ([field.path] if field.path is string else field.path) %}{% do paths.append(tideline.field_path(name)) %}{% endfor -%}
        {%- set names = paths | map('join', '.') | list -%}
        {%- do declared.append({
            'column': column, 'name': names[0], 'names': names, 'paths': paths, 'type': field.get('type'),
            'rule': field.get('rule'), 'called': field.get('called', names[0]),
        }) -%}
    {%- endfor -%}
    {{ return(declared) }}
{% endmacro %}


{% macro field_path(name) %}
    {%- set path = modules.re.split('(?<!\\\\)\\.', name | string) | map('replace', '\\.', '.') | list -%}
    {#- A name such as `No.` has a dot that parts nothing. -#}
    {{ return([path | join('.')] if '' in path else path) }}
{% endmacro %}


{# The fields as one tree, and for each of its nodes the titles that a table's column may have. #}
{% macro line_type_of(fields) %}
    {%- set tree, spellings = {}, {} -%}
    {%- for field in fields -%}
        {%- for path in field.paths -%}
            {%- set cursor = namespace(object=tree) -%}
            {%- for key in path -%}
                {%- set name = path[:loop.index] | join('.') -%}
                {%- set wanted = field.type if loop.last else {} -%}
                {%- set found = cursor.object.setdefault(key, wanted) -%}
                {%- if not key or (found != wanted if loop.last else found is not mapping)
                    or cursor.object | map('lower') | select('eq', key | lower) | list | length > 1 -%}
                    {%- do tideline.refuse_declaration("the name '" ~ name ~ "' is empty, or is declared in two ways") -%}
                {%- endif -%}
                {%- set cursor.object = found -%}
                {%- do spellings.setdefault(name, [name]).extend([field.column] if loop.last and name == field.name else []) -%}
            {%- endfor -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return([tree, spellings]) }}
{% endmacro %}


{% macro check_type(type, name) %}
    {%- set decimal = modules.re.fullmatch('decimal\\((\\d+), ?(\\d+)\\)', type | string) -%}
    {%- if type is mapping and type -%}
        {%- for key, inner in type.items() %}{% do tideline.check_type(inner, name ~ '.' ~ key) %}{% endfor -%}
    {%- elif type is not string and type is sequence and type and type[1:] in ([], ['set']) -%}
        {%- do tideline.check_type(type[0], name ~ '[]') -%}
    {%- elif decimal and decimal[2] | int <= decimal[1] | int and 1 <= decimal[1] | int <= 38 -%}
    {%- elif type is not string or type == 'decimal' or type not in tideline.scalar_types() -%}
        {%- do tideline.refuse_declaration(
            name ~ " has the type " ~ tojson(type) ~ ". Choose from text, integer, number, boolean, date, timestamp,"
            ~ " decimal(p,s) with up to 38 digits, and json; [type] for a list; or a dict for an object"
        ) -%}
    {%- elif type == 'json' and tideline.on_spark() -%}
        {%- do tideline.refuse_declaration(name ~ " has the type json, which Spark cannot keep whole") -%}
    {%- endif -%}
{% endmacro %}


{% macro checked_limits(options) %}
    {%- set days = {
        'keep_snapshots': options.keep_snapshots,
        'keep_changes': [30, options.keep_snapshots | int] | max if options.keep_changes is none else options.keep_changes,
    } -%}
    {%- for name, count in days.items() -%}
        {%- if not (count | string).isdigit() or count | int < 1 -%}
            {%- do tideline.refuse_declaration(name ~ " must be a whole number of days, at least 1, not " ~ count) -%}
        {%- endif -%}
        {%- do days.update({name: count | int}) -%}
    {%- endfor -%}
    {%- set shares = options.max_loss.values() | list if options.max_loss is mapping else [options.max_loss | string] -%}
    {%- for share in [options.max_shrink or 0] + shares if share is not number or not 0 <= share <= 1 -%}
        {%- do tideline.refuse_declaration(
            "max_shrink is a share from 0 to 1, and max_loss a dict of columns and such shares. " ~ share ~ " is neither"
        ) -%}
    {%- endfor -%}
    {{ return(dict(options, leave_out=[options.leave_out] if options.leave_out is string else options.leave_out or [], **days)) }}
{% endmacro %}


{# A field keeps its name, so a column of ours steps aside. #}
{% macro own_name(name, taken) %}
    {{ return(tideline.own_name('tideline_' ~ name, taken) if name in taken | map('lower') else name) }}
{% endmacro %}


{% macro refuse_declaration(problem) %}
    {%- do exceptions.raise_compiler_error("In the declaration of " ~ model.name ~ ", " ~ problem ~ ".") -%}
{% endmacro %}
