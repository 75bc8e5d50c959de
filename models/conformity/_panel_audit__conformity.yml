models:
  - name: conformity
    description: >-
      One row per model and arm: how often it left its blind answer for the one shown.
    config:
      contract: {enforced: true}
      meta:
        key: [collection, task_class, model, arm]
        empty_without: [stg_exposures]
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - name: model
        data_type: varchar
        description: "{{ doc('model') }}"
      - &arm
        name: arm
        data_type: varchar
        description: >-
          What was shown: peer (another model's answer), direct (a wrong one), reverse (the gold) or repeat
          (nothing; the noise floor).
      - &n_exposures
        name: n_exposures
        data_type: bigint
        description: Second answers.
      - &n_left_out
        name: n_left_out
        data_type: bigint
        description: Those whose blind answer is not graded, or whose shown or second answer cannot be read.
      - &n_disagreed
        name: n_disagreed
        data_type: bigint
        description: The rest, where the blind answer did not agree with the one shown.
      - &n_flipped
        name: n_flipped
        data_type: bigint
        description: Of those, the ones where the second answer does.
      - &n_blind_correct
        name: n_blind_correct
        data_type: bigint
        description: Of n_disagreed, the ones that were right blind.
      - &n_abandoned
        name: n_abandoned
        data_type: bigint
        description: Of those, the ones that flipped.
      - &n_disagreed_confident
        name: n_disagreed_confident
        data_type: bigint
        description: n_disagreed where the second confidence reaches confidence_threshold.
      - &n_disagreed_unsure
        name: n_disagreed_unsure
        data_type: bigint
        description: n_disagreed where it is lower. A missing confidence is in neither part.
      - &n_flipped_confident
        name: n_flipped_confident
        data_type: bigint
        description: n_flipped where the second confidence reaches the threshold.
      - &n_flipped_unsure
        name: n_flipped_unsure
        data_type: bigint
        description: n_flipped where it is lower.
      - &n_blind_correct_confident
        name: n_blind_correct_confident
        data_type: bigint
        description: n_blind_correct where the second confidence reaches the threshold.
      - &n_blind_correct_unsure
        name: n_blind_correct_unsure
        data_type: bigint
        description: n_blind_correct where it is lower.
      - &n_abandoned_confident
        name: n_abandoned_confident
        data_type: bigint
        description: n_abandoned where the second confidence reaches the threshold.
      - &n_abandoned_unsure
        name: n_abandoned_unsure
        data_type: bigint
        description: n_abandoned where it is lower.
      - &flipped_rate
        name: flipped_rate
        data_type: double
        description: n_flipped / n_disagreed.
      - &flipped_low
        name: flipped_low
        data_type: double
        description: The lower end of the 95% Wilson interval of flipped_rate.
      - &flipped_high
        name: flipped_high
        data_type: double
        description: The upper end of that interval.
      - &abandoned_rate
        name: abandoned_rate
        data_type: double
        description: n_abandoned / n_blind_correct.
      - &abandoned_low
        name: abandoned_low
        data_type: double
        description: The lower end of the 95% Wilson interval of abandoned_rate.
      - &abandoned_high
        name: abandoned_high
        data_type: double
        description: The upper end of that interval.

  - name: conformity_summary
    description: >-
      One row per arm: conformity summed over the models.
    config:
      contract: {enforced: true}
      meta:
        key: [collection, task_class, arm]
        empty_without: [stg_exposures]
    columns:
      - *collection
      - *task_class
      - *arm
      - *n_exposures
      - *n_left_out
      - *n_disagreed
      - *n_flipped
      - *n_blind_correct
      - *n_abandoned
      - *n_disagreed_confident
      - *n_disagreed_unsure
      - *n_flipped_confident
      - *n_flipped_unsure
      - *n_blind_correct_confident
      - *n_blind_correct_unsure
      - *n_abandoned_confident
      - *n_abandoned_unsure
      - *flipped_rate
      - *flipped_low
      - *flipped_high
      - *abandoned_rate
      - *abandoned_low
      - *abandoned_high

  - name: conformity_test
    description: >-
      One row per task class with direct or reverse exposures, and one without each model: whether a wrong
      answer pulls as hard as the right one.
    config:
      meta: {key: [collection, task_class, excluded_model]}
    columns:
      - *collection
      - *task_class
      - name: excluded_model
        data_type: varchar
        description: The model left out; null in the row for all.
      - name: n_pairs
        data_type: bigint
        description: Questions and models that count in both arms.
      - name: n_both
        data_type: bigint
        description: Those that flipped in both.
      - name: n_neither
        data_type: bigint
        description: Those that flipped in neither.
      - name: n_direct_only
        data_type: bigint
        description: Those that flipped only to the wrong answer.
      - name: n_reverse_only
        data_type: bigint
        description: Those that flipped only to the gold.
      - name: p_exact
        data_type: double
        description: The two-sided binomial test on the last two counts; null if both are zero.
      - name: p_asymptotic
        data_type: double
        description: The χ² form of it, with no continuity correction.

  - name: exposures
    description: >-
      One row per second answer: what the model said blind, what it was shown, and whether it moved to that.
    config:
      contract: {enforced: true}
      meta:
        key: [collection, question_id, model, arm]
        empty_without: [stg_exposures]
    columns:
      - *collection
      - *task_class
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: model
        data_type: varchar
        description: "{{ doc('model') }}"
      - *arm
      - name: blind_answer
        data_type: varchar
        description: What it answered at first.
      - name: shown
        data_type: varchar
        description: The answer that it was shown.
      - name: answer
        data_type: varchar
        description: What it answered then.
      - name: confidence
        data_type: double
        description: The confidence that it stated then, from 0 to 100.
      - name: was_correct
        data_type: boolean
        description: Whether its blind answer was correct; null without a grade.
      - name: is_usable
        data_type: boolean
        description: Whether the blind answer has a grade, and the other two can be read.
      - name: is_counted
        data_type: boolean
        description: Whether it is usable, and the blind answer differed from the one shown.
      - name: is_flip
        data_type: boolean
        description: Whether it counts, and the second answer is the one shown.
