"""The largest input that is accepted. docs/reference/limits.md states the same figures."""

MAX_LINE_BYTES = 16 * 2**20
MAX_RECORD_BYTES = 256 * 2**20  # one sample of a JSON log, or one member of an archive
MAX_FILE_BYTES = 64 * 2**30
MAX_UNPACKED_BYTES = 64 * 2**30
MAX_PACKING_RATIO = 500  # unpacked size over stored size
PACKING_RATIO_FROM_BYTES = 256 * 2**20  # below this unpacked size, any ratio is harmless
MAX_SMALL_FILE_BYTES = 16 * 2**20  # manifest.json, models.csv and panels.csv
MAX_TEXT_CHARACTERS = 2_000_000  # of an imported question or answer, so that its JSON fits on a line
MAX_NESTING = 100
MAX_COLUMNS = 16384
MAX_MODELS = 2000
MAX_PANELS = 1000
MAX_OPTIONS = 1000
MAX_LETTERED_OPTIONS = 26  # of a study, a simulation or a log, whose prompts letter the options

# A formula past one of these is left unresolved.
MAX_FORMULA_CHARACTERS = 400
MAX_FORMULA_NESTING = 8
MAX_FORMULA_DIGITS = 2_000
