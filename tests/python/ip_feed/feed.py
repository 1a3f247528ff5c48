"""Shorthands for building the feed and reading its marts."""

from ip_feed import naive

EVERYTHING = ("-s", "source:dumps.ip_feed+")
STAGING = ("-s", "+stg_ip_feed__records")
DIFFS = ("-s", "+ip_snapshots", "ip_changes", "+ip_history", "ip_records")
DIFFS += ("--indirect-selection", "empty")


def addresses(*last_octets, **fields):
    return [{"ip": f"192.0.2.{octet}", **fields} for octet in last_octets]


def records(project):
    return naive.stored(project.query, "marts.")


def snapshots(project):
    """Day to (record_count, inserted, updated, removed, unchanged)."""
    rows = project.query(
        "select snapshot_date::text, record_count, inserted, updated, removed, unchanged"
        " from marts.ip_snapshots"
    )
    return {day: tuple(counts) for day, *counts in rows}


def changes(project, day):
    rows = project.query(
        "select ip, change, changed_fields from marts.ip_changes where snapshot_date = ?", [day]
    )
    return {ip: (change, fields) for ip, change, fields in rows}


def staged_days(project):
    """The days whose records the warehouse holds."""
    rows = project.query(
        "select snapshot_date::text from staging.stg_ip_feed__records__readings"
        " semi join staging.stg_ip_feed__records__lists using (reading_id)"
    )
    return sorted(day for (day,) in rows)
