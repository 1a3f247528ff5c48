"""Pings in both shapes."""

import json

SHORT = "FX_TAB_SWITCH_SPINNER_VISIBLE_MS"
LONG = "FX_TAB_SWITCH_SPINNER_VISIBLE_LONG_MS"
SPINNERS = ("-s", "source:dumps.telemetry+")


def raw_ping(client, day, short=None, long=None, channel="nightly", system="Windows_NT"):
    histograms = {SHORT: short, LONG: long}
    return {
        "clientId": client,
        "creationDate": f"{day}T12:00:00.000Z",
        "application": {"buildId": day.replace("-", "") + "094512", "channel": channel},
        "environment": {"system": {"os": {"name": system}}},
        "payload": {"histograms": {k: {"values": v} for k, v in histograms.items() if v}},
    }


def exported_ping(client, day, short, spell=str.lower):
    return {
        "client_id": client,
        "submission_timestamp": f"{day} 17:19:39.844336 UTC",
        "application": {"build_id": day.replace("-", "") + "094512", "channel": "nightly"},
        "normalized_os": "Windows",
        "payload": {"histograms": {spell(SHORT): json.dumps({"values": short})}},
    }


def severity(project):
    """For each build day, its client count and the bands that have a client."""
    return {
        str(row["build_day"]): (
            row["client_count"],
            {band: count for band, count in row.items() if band.startswith("v_") and count},
        )
        for row in project.records("from marts.tab_spinner_severity")
    }
