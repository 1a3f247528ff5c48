"""Imported by the process that every dbt run of the tests is forked from.

dbt generates its serializers and compiles each macro on first use, which takes longer than a small
build itself. Parsing the project here, afresh and from its cache, does that once for all runs.
"""

import gc
import os
import tempfile

import dbt.task.build  # noqa: F401
import numpy  # noqa: F401
from dbt.cli.main import dbtRunner
from dbt_common.clients.jinja import template_cache
from dbt_common.tests import enable_test_caching

import tideline.plugins.database
import tideline.plugins.files  # noqa: F401
from support.project import ROOT

enable_test_caching()  # Keeps what parsing a macro gave, by its text.
os.environ.clear()  # Each run sets its own.
with tempfile.TemporaryDirectory() as folder:
    folders = ["--project-dir", ROOT, "--profiles-dir", ROOT / "profiles", "--target-path", folder]
    # The static parser starts threads, which a fork would wait for in vain.
    options = ["--no-static-parser", "--log-level=none", "--log-path", folder]
    for _ in range(2):
        parsed = dbtRunner().invoke(["parse", *options, *map(str, folders)])
for macro in parsed.result.macros.values() if parsed.success else ():
    template_cache.get_node_template(macro)
gc.freeze()  # Or each fork would copy these pages, as it searched them for garbage.
