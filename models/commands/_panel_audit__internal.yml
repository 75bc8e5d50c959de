sources:
  - name: temp
    description: Temporary views, which a command makes before it renders its model.
    tables:
      - {name: wrong_answers, description: The wrong answers that came with open-form questions.}

models:
  - name: int_fitness
    description: >-
      One row per fitness rule and thing that it measures: `k` of `n`, with an `example` where one helps.
  - name: int_given_answers
    description: >-
      One row per answer as it was given, with its question: what the router is calibrated on.
  - name: int_labelled_answers
    description: >-
      One row per answer to a labelled question, as the search for a panel counts it.
  - name: int_review_candidates
    description: >-
      One row per thing that a review could settle, by its kind.
  - name: int_plan_items
    description: One row per question that has a label or waits for one, with the stratum that a plan draws it from.
  - name: int_router_labels
    description: One row per panel and question that the router may learn from, with its stratum and outcome.
  - name: int_exposure_plan
    description: >-
      One row per question, model and arm: an answer to show the model that differs from its graded blind answer.
