"""The one reader of files, for `tideline sync`, for dumps and for the marts' sources.

`packing` and `parts` turn a file into UTF-8 text, `tables` finds its columns and cells, `evidence`
settles what its numbers and dates mean, and `values` gives each cell its value.
"""

from tideline.reading.dialect import Dialect
from tideline.reading.options import Options
from tideline.reading.refusal import Refusal

__all__ = ["Dialect", "Options", "Refusal"]
