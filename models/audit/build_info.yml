models:
  - name: build_info
    description: >
      One row per fact about the build: the method's hash, versions, variables and the inputs' hashes.
      Two builds with the same rows have the same figures.
    columns:
      - name: kind
        data_type: varchar
        description: "`method`, `version`, `variable` or `input`."
      - name: collection
        data_type: varchar
        description: The collection that an input belongs to. NULL for the other kinds.
      - name: name
        data_type: varchar
        description: >
          The package, the variable, or the input's path in its collection. For the method: `sql`, `seeds`,
          `statistics`, and `method` for the three together.
      - name: value
        data_type: varchar
        description: >
          The version, the variable's value as JSON, or a SHA-256. An input's is of its stored bytes. The
          method's changes with a definition, and not with a comment or the layout.
