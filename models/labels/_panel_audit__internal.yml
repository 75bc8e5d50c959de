models:
  - name: int_commonest_gold
    description: >-
      One row per panel with golds: the commonest one, and the key that the panel's right answers to it mostly
      have.
  - name: int_error_estimates
    description: >-
      One row per panel, reading, band, slice and scope: the estimated error of the panel's answer.
  - name: int_first_votes
    config:
      meta: {empty_without: [stg_reviews]}
    description: >-
      One row per panel and question whose gold a review replaced or struck out: the vote, under the first
      gold.
  - name: int_gold_reviews
    description: >-
      One row per task class in which a review changed a gold: whether that review could also have found
      hidden errors.
  - name: int_item_parts
    description: >-
      One row per panel and question that has a confidence or a place in the sheet: its third of the members'
      mean confidence, and its tenth of the sheet.
  - name: int_label_cells
    description: >-
      One row per panel and kind of question in int_panel_labels: how many are alike in all that a verdict
      depends on.
  - name: int_label_mix
    description: >-
      One row per panel with unlabelled questions: how its labelled questions differ from the rest, by Pearson's χ².
  - name: int_left_to_label
    description: >-
      One row per task class: its questions, and those that `review export` draws from when labels are wanted.
  - name: int_leniency
    description: >-
      One row per panel and band in which it is lenient: with that many votes or more, it gives the commonest
      gold to most of the questions that have another.
  - name: int_panel_labels
    description: >-
      One row per panel and question that every member answered, as the estimator sees it: stratum, outcome
      and weight.
  - name: int_vote_bands
    description: >-
      One row per panel, number of votes and band. A lone judge's bands follow its confidence.
