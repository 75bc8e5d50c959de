seeds:
  - name: paper_figures
    description: >-
      Figures published in Chernets (2026), "Verification Theater", doi 10.5281/zenodo.23197641.
      Only paper_comparison may read them. Each figure has one row that `is_general`.
    config:
      full_refresh: true  # an older warehouse has it with fewer columns
      column_types:
        figure: varchar
        tier: varchar
        is_general: boolean
        meaning: varchar
        paper_subject: varchar
        paper_value: double
        paper_low: double
        paper_high: double
        paper_counts: varchar
