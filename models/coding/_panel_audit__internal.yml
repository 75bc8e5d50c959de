models:
  - name: int_asked
    description: >-
      One row per question: what it asks for, the words that only echo it, and its golds' keys. Where a review
      replaced the gold, the question is here again with the first one, under the negative key.
  - name: int_claims
    description: >-
      One row per question and distinct text, so that each is read once: what it gives as its answer.
  - name: int_graded_claims
    description: >-
      One row per question and distinct claim: its answer key, and its grade against the golds.
  - name: int_coded_texts
    config: {materialized: ephemeral}
    description: >-
      One row per row of int_claims, with its answer key and its grade against the golds.
  - name: int_copies
    description: >-
      One row per question that has a copy in its task class: the group that the copies share.
  - name: int_graded_answers
    config: {materialized: ephemeral}
    description: >-
      One row per answer, even to a question that a review left out: its grade, and its grade before any
      review.
  - name: int_panel_cells
    description: >-
      One row per panel, member and question that every member gave a readable answer to.
  - name: int_questions
    description: >-
      One row per question, with the gold that stands after the reviews.
  - name: int_wrong_answers
    description: >-
      One row per question and distinct wrong answer key, with the group of alike wrong answers that it falls
      in.
  - name: int_formulas
    description: One row per distinct formula among the answers and golds of `math` questions.
  - name: int_parsed_formulas
    description: One row per row of int_formulas, with its key; null where the parser could not work it out.
  - name: int_reviewed_scores
    config: {materialized: ephemeral}
    description: One row per question and person who gave it a first score on a review sheet.
  - name: int_ratings
    description: "One row per question and rater: the rating as a score, an option's letter or a text."
    config:
      contract: {enforced: true}
      meta: {empty_without: [stg_ratings, stg_reviews]}
    columns:
      - {name: collection, data_type: varchar, description: "{{ doc('collection') }}"}
      - {name: task_class, data_type: varchar, description: "{{ doc('task_class') }}"}
      - {name: question_id, data_type: varchar, description: "{{ doc('question_id') }}"}
      - {name: rater, data_type: varchar, description: Who gave the rating.}
      - {name: score, data_type: double, description: "The score, on a scale."}
      - {name: label, data_type: varchar, description: "Otherwise the option's letter, or the text."}
  - name: int_both_orders
    description: One row per answer and gold in the task classes that have both orders, with its joint verdict.
  - name: int_ignored_fields
    description: One row per task class and optional field or file that does not fit, and is ignored.
  - name: int_pair_sides
    description: One row per verdict of a task class of pairs, with the share of the win that it gives to the first.
