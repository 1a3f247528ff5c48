"""Where dbt looks for the profile's `type: tideline_spark`."""

from tideline.plugins.spark import Plugin

__all__ = ["Plugin"]
