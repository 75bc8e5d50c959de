models:
  - name: agreement_verdict
    description: >-
      One row per panel, number of votes and slice: whether to trust the panel's answer, judged from what is
      known without the gold.
    config:
      meta: {key: [collection, task_class, panel, votes, slice_kind, slice]}
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - &panel
        name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - &n_members
        name: n_members
        data_type: bigint
        description: "{{ doc('n_members') }}"
      - name: votes
        data_type: integer
        description: The size of the largest group of members that agree; 1 where two groups tie.
      - name: slice_kind
        data_type: varchar
        description: all, category, or answer (the option given, where every question has the same options).
      - name: slice
        data_type: varchar
        description: The category, or the option's text (its letter if texts are not stored); null for all.
      - name: n_questions
        data_type: bigint
        description: Labelled questions with these votes.
      - name: n_wrong
        data_type: bigint
        description: Those where the panel's answer is not correct.
      - name: error_rate
        data_type: double
        description: n_wrong / n_questions.
      - name: error_low
        data_type: double
        description: The lower end of its Wilson interval, at confidence_level.
      - name: error_high
        data_type: double
        description: The upper end of that interval.
      - name: confidence_level
        data_type: double
        description: "0.95, or more where several slices share the 5%."
      - name: n_unlabelled
        data_type: bigint
        description: Unlabelled questions with these votes.
      - name: n_unresolved
        data_type: bigint
        description: Questions with these votes that were left out because a member's answer is unresolved.
      - name: verdict
        data_type: varchar
        description: certify, escalate or inconclusive, against min_precision.
      - &labels_needed
        name: labels_needed
        data_type: bigint
        description: >-
          About how many more labelled questions in this row would settle an inconclusive verdict at the
          present rate.
      - &reason
        name: reason
        data_type: varchar
        description: Why, in words.

  - name: panel_summary
    description: >-
      One row per panel: its majority beside its best member and a constant guess, and what to expect on the
      unlabelled questions.
    config:
      meta: {key: [collection, task_class, panel]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *n_members
      - name: n_questions
        data_type: bigint
        description: Questions that all members have graded.
      - name: n_majority_correct
        data_type: bigint
        description: Those where the panel's answer is correct. A tie goes to the first model by name.
      - name: majority_accuracy
        data_type: double
        description: n_majority_correct / n_questions.
      - name: majority_accuracy_low
        data_type: double
        description: The lower end of the 95% Wilson interval of majority_accuracy.
      - name: majority_accuracy_high
        data_type: double
        description: The upper end of that interval.
      - name: best_member
        data_type: varchar
        description: The member that is right most often on these questions.
      - name: best_member_accuracy
        data_type: double
        description: Its accuracy on them.
      - name: ties_to_best_accuracy
        data_type: double
        description: The majority's accuracy if tied votes went to the best member, and not by name.
      - name: n_majority_only
        data_type: bigint
        description: Questions that the majority gets right and the best member does not.
      - name: n_best_member_only
        data_type: bigint
        description: The reverse.
      - name: commonest_gold_accuracy
        data_type: double
        description: The accuracy of always giving the commonest gold.
      - name: fleiss_kappa
        data_type: double
        description: Fleiss' κ on these questions; null for open form.
      - name: n_unresolved
        data_type: bigint
        description: Questions left out because a member's answer is unresolved.
      - name: n_unlabelled
        data_type: bigint
        description: Unlabelled questions that every member answered.
      - name: unlabelled_error_rate
        data_type: double
        description: >-
          The error to expect on them, from their mix of votes; null if some have votes that no labelled
          question has.
      - name: best_member_p_value
        data_type: double
        description: The exact McNemar test of the majority against the best member.
      - name: mix_p_value
        data_type: double
        description: The χ² test that labelled and unlabelled questions have one mix of votes.
      - name: is_mix_shifted
        data_type: boolean
        description: >-
          Whether that p-value is under 0.05, so that the labelled questions may not stand for the others.

  - name: escalation_policy
    description: >-
      One row per panel or pool and quintile: whether agreement may certify an answer there.
    config:
      meta: {key: [collection, task_class, panel, quintile]}
    columns:
      - *collection
      - *task_class
      - *panel
      - name: is_pool
        data_type: boolean
        description: "{{ doc('is_pool') }}"
      - name: quintile
        data_type: integer
        description: "{{ doc('quintile') }}"
      - name: paper_verdict
        data_type: varchar
        description: >-
          The paper's rule, on the population ranking: certify or escalate; null where nothing is replicated.
      - name: verdict
        data_type: varchar
        description: >-
          certify, escalate, inconclusive or not_assessable, on a ranking that the panel has no part in.
      - name: ranking
        data_type: varchar
        description: "The ranking behind verdict: leave_panel_out, else supplied; null with neither."
      - name: n_replicated_questions
        data_type: bigint
        description: Questions with a replicated cell.
      - name: p_replicated
        data_type: double
        description: The share of replicated cells that are correct, under protocol coding.
      - name: p_low_clustered
        data_type: double
        description: The lower end of its 95% Wilson interval, counting each question once.
      - name: p_high_clustered
        data_type: double
        description: The upper end of that interval.
      - name: lift
        data_type: double
        description: "{{ doc('lift') }}"
      - *labels_needed
      - *reason

  - name: discipline_audit
    description: >-
      One row per panel and rule of the four.
    config:
      meta: {key: [collection, task_class, panel, rule]}
    columns:
      - *collection
      - *task_class
      - *panel
      - name: rule
        data_type: integer
        description: The rule's number, 1 to 4.
      - name: rule_name
        data_type: varchar
        description: What it asks.
      - name: status
        data_type: varchar
        description: pass, fail or unknown.
      - name: evidence
        data_type: varchar
        description: What was seen.

  - name: suspect_gold
    description: >-
      One row per question where two or more models give one answer that is marked wrong, the likeliest wrong
      gold first.
    config:
      meta: {key: [collection, question_id]}
    columns:
      - *collection
      - *task_class
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: score
        data_type: double
        description: >-
          The weight of votes for the rival answer less that for the gold, as a share of all the models'
          weight; from -1 to 1. It orders the questions, and is no probability.
      - name: rank
        data_type: bigint
        description: The question's place in its task class; 1 is the most suspect.
      - name: question
        data_type: varchar
        description: "{{ doc('question') }}"
      - name: category
        data_type: varchar
        description: "{{ doc('category') }}"
      - name: gold
        data_type: varchar[]
        description: The accepted answers; options are given by their text where it is stored.
      - name: rival_answer
        data_type: varchar
        description: The wrong answer with the most weight behind it.
      - name: rival_key
        data_type: varchar
        description: Its key.
      - name: rival_models
        data_type: varchar[]
        description: The models that gave it.
      - name: n_rival
        data_type: bigint
        description: How many they are.
      - name: n_correct
        data_type: bigint
        description: Models that gave the gold.
      - name: n_graded
        data_type: bigint
        description: Graded answers to the question.

  - name: paper_comparison
    description: >-
      One row per figure published in the paper and each figure of that kind in the task class. The paper's
      models and questions differ from yours.
    config:
      meta: {key: [collection, task_class, figure, subject]}
    columns:
      - *collection
      - *task_class
      - name: figure
        data_type: varchar
        description: The figure's name.
      - name: meaning
        data_type: varchar
        description: What it measures.
      - name: subject
        data_type: varchar
        description: The panel, pool or scope that value is of.
      - name: value
        data_type: double
        description: >-
          The figure here; null if this task class has none. Unanimous error is the plain rate where there are
          no confidences.
      - name: value_low
        data_type: double
        description: The lower end of its 95% interval.
      - name: value_high
        data_type: double
        description: The upper end of that interval.
      - name: paper_value
        data_type: double
        description: The published figure; null where only a range is given.
      - name: paper_low
        data_type: double
        description: The lower end of the published interval or range.
      - name: paper_high
        data_type: double
        description: The upper end.
      - name: paper_counts
        data_type: varchar
        description: The published counts behind it.
