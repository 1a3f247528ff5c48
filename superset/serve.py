"""Sets Superset up in the state folder, imports the bundle, and serves it on loopback."""

import argparse
import hashlib
import os
import secrets
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import version
from pathlib import Path

import bundle

USER = "admin"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", type=Path, help="the state folder")
    parser.add_argument("--port", type=int, default=8088)
    options = parser.parse_args()
    state = options.state.absolute()
    files = bundle.build(state / "published" / "marts.duckdb")

    home = state / "superset"
    home.mkdir(mode=0o700, exist_ok=True)
    for name in ("secret_key", "admin_password"):
        if not (home / name).exists():
            (home / name).touch(mode=0o600)
            (home / name).write_text(secrets.token_urlsafe(32))
    os.environ["SUPERSET_HOME"] = str(home)
    os.environ["SUPERSET_CONFIG_PATH"] = str(Path(__file__).resolve().parent / "superset_config.py")

    # Setting up is slow and overwrites edits to the bundled charts, so it runs only on a change.
    wanted = hashlib.sha256(repr((version("apache-superset"), files)).encode()).hexdigest()
    stamp = home / "imported"
    if not (home / "superset.db").exists() or not stamp.exists() or stamp.read_text() != wanted:
        print(f"Setting Superset up, for about a minute. See {home / 'setup.log'}", flush=True)
        with (home / "setup.log").open("w") as log, redirect_stdout(log), redirect_stderr(log):
            _set_up(files, password=(home / "admin_password").read_text())
        stamp.write_text(wanted)

    address = f"127.0.0.1:{options.port}"
    page = "superset/dashboard/status" if "dashboards/status.yaml" in files else "dashboard/list"
    print(f"Superset on {state}: http://{address}/{page}/")
    print(f"Sign in as {USER}; the password is in {home / 'admin_password'}", flush=True)
    server = ["-m", "gunicorn", "--bind", address, "--threads", "8", "--log-level", "warning"]
    os.execv(sys.executable, [sys.executable, "-P", *server, "superset.app:create_app()"])


def _set_up(files: dict[str, str], password: str) -> None:
    from flask import g
    from flask_migrate import upgrade
    from superset.app import create_app

    with create_app().app_context():
        # Superset's modules can only be imported once there is an application.
        from superset.commands.importers.v1.assets import ImportAssetsCommand
        from superset.extensions import appbuilder, db
        from superset.models.slice import Slice

        upgrade()
        users = appbuilder.sm
        appbuilder.add_permissions(update_perms=True)
        users.sync_role_definitions()
        g.user = users.find_user(USER) or users.add_user(
            USER, "Tideline", "Admin", "admin@localhost", users.find_role("Admin"), password
        )
        ImportAssetsCommand(files).run()
        # What an earlier bundle had and this one has not, unless a user's dashboard shows it.
        for chart in db.session.query(Slice).filter(~Slice.dashboards.any()):
            if bundle.is_bundled(chart.uuid, chart.slice_name):
                db.session.delete(chart)
        db.session.commit()


if __name__ == "__main__":
    main()
