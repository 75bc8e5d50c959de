"""Names for the shapes of data that several packages pass around."""

from collections.abc import Mapping
from typing import Any

Row = dict[str, Any]  # a row of a table, or an object of a JSON file
RowView = Mapping[str, Any]  # the same, where it is only read
