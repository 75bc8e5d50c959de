models:
  - name: settings
    description: >-
      One row: the build's variables and folders, for the Python models, which cannot read them.
  - name: stg_answers
    description: >-
      One row per line of an answers file.
  - name: stg_commitments
    description: >-
      One row per line of a commitment log.
  - name: stg_csv_rows
    description: >-
      One row per row of models.csv and panels.csv, read as tolerantly as any spreadsheet.
  - name: stg_exposures
    description: >-
      One row per line of an exposures file.
  - name: stg_files
    description: >-
      One row per file that is listed or present, with its hash.
  - name: stg_grades
    description: >-
      One row per line of a grades file.
  - name: stg_manifests
    description: >-
      One row per collection folder: what its manifest declares, and the limits that it is held to.
  - name: stg_questions
    description: >-
      One row per line of a questions file.
  - name: stg_ratings
    description: >-
      One row per line of a ratings file.
  - name: stg_scales
    description: >-
      One row per task class that states a scale, or the reason why it cannot have it.
  - name: stg_reviews
    description: >-
      One row per line of a reviews file.
