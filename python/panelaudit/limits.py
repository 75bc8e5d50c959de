"""The largest input that is accepted. docs/limits.md states the same figures."""

MAX_LINE_BYTES = 16 * 2**20
MAX_FILE_BYTES = 64 * 2**30
MAX_UNPACKED_BYTES = 64 * 2**30
MAX_SMALL_FILE_BYTES = 16 * 2**20  # manifest.json, models.csv and panels.csv
MAX_NESTING = 100
MAX_MODELS = 2000
MAX_PANELS = 1000
MAX_OPTIONS = 26
