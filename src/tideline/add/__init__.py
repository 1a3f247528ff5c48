"""`tideline add`: from a folder of files to the models that deliver them and keep their history.

`source` opens the files, `survey` notes what each field holds, `keys` checks the key, `field_types`
and `fields` make the declaration, `models` and `descriptions` spell it out, `project` writes it.
"""
