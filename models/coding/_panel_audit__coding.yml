models:
  - name: answer_grid
    description: >-
      One row per question and model that answered it, with the grade that every figure uses.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id, model]}
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - &question_id
        name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - &model
        name: model
        data_type: varchar
        description: "{{ doc('model') }}"
      - name: answer
        data_type: varchar
        description: The text as the model gave it.
      - name: answer_key
        data_type: varchar
        description: >-
          The form in which answers are compared: an option's key (A to Z, then #27 and on), folded words, or a value
          after its type.
          With both orders it is the joint verdict, which may be `tie`. Null agrees with nothing.
      - name: grade
        data_type: varchar
        description: >-
          correct, incorrect or refused (these are graded), else error, unparsed, unresolved or unlabelled.
      - name: grader
        data_type: varchar
        description: >-
          Who gave the grade: string, model or human. Null if the answer is not graded or its grader was not
          named.
      - name: is_correct
        data_type: boolean
        description: Whether the grade is correct; null where the answer is not graded.
      - name: confidence
        data_type: double
        description: The model's stated confidence, from 0 to 100.
      - name: first_grade
        data_type: varchar
        description: The grade before any review was applied.
      - &is_choice
        name: is_choice
        data_type: boolean
        description: "{{ doc('is_choice') }}"
      - &category
        name: category
        data_type: varchar
        description: "{{ doc('category') }}"
      - name: tier
        data_type: varchar
        description: The model's tier label.
      - name: vendor
        data_type: varchar
        description: The model's vendor label.
      - name: bloc
        data_type: varchar
        description: The model's bloc label.
      - name: lineage
        data_type: varchar
        description: The model's lineage label. Other labels are in model_labels.
      - name: final_answer
        data_type: varchar
        description: The part of the answer that the string rules took for the final answer. Null if there is none.
      - name: rule_grade
        data_type: varchar
        description: The string rules' own grade, even where a supplied grade or a review stands.
      - name: is_rule_graded
        data_type: boolean
        description: Whether the answer is graded, and by the string rules.
      - name: score
        data_type: double
        description: The score that the answer gives; null without a scale, or where none can be read.
      - name: score_offset
        data_type: double
        description: The score less the gold.
      - name: supplied_grade
        data_type: varchar
        description: The grade that the collection gives, to set beside rule_grade; null where it gives none.
      - name: metadata
        data_type: json
        description: "{{ doc('metadata') }}"
      - name: explanation
        data_type: varchar
        description: Why the judge gave its verdict, in its own words, or else the `reply` that `import` made a label of.

  - name: questions
    description: >-
      One row per question, with how the whole population of models did on it.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id]}
    columns:
      - *collection
      - *task_class
      - *question_id
      - name: question
        data_type: varchar
        description: "{{ doc('question') }}"
      - *is_choice
      - name: options
        data_type: varchar[]
        description: The options' texts, in the order of their keys; null if they were not stored.
      - name: n_options
        data_type: integer
        description: The number of options; null for open form.
      - name: has_fixed_options
        data_type: boolean
        description: Whether every question of the task class has these same options.
      - name: gold
        data_type: varchar[]
        description: The accepted answers, as options' keys for a choice question; null if there is no gold.
      - *category
      - name: difficulty
        data_type: double
        description: The supplied difficulty; higher is harder.
      - name: twin_id
        data_type: varchar
        description: Shared with the same question in another format.
      - name: n_graded
        data_type: bigint
        description: Graded answers to the question.
      - name: n_correct
        data_type: bigint
        description: Correct answers to it.
      - name: n_refused
        data_type: bigint
        description: Refusals of it.
      - name: is_ranked
        data_type: boolean
        description: Whether it has the graded answers that a difficulty score needs.
      - name: is_regraded
        data_type: boolean
        description: Whether a review replaced its gold and its answers were graded again.
      - name: is_left_out
        data_type: boolean
        description: >-
          Whether a review found its gold wrong, with no correction, so that its answers are in no table.
      - name: group_id
        data_type: varchar
        description: >-
          Shared by questions that come from one source, such as one document. Where none is given, questions
          with the same texts, options and text metadata share one.
      - name: system
        data_type: varchar
        description: Whose output the question asks about.
      - name: answer_type
        data_type: varchar
        description: "How open-form answers are compared: text, number, math or exact. Null is compared as text."
      - name: tolerance
        data_type: double
        description: How far two numbers or scores may differ and be the same.
      - name: scale
        data_type: double[]
        description: The lowest and the highest score, where answers and golds are scores.
      - name: n_ratings
        data_type: integer
        description: The people who rated it.
      - name: is_disputed
        data_type: boolean
        description: >-
          Whether it has no gold because people tie on it, or could not tell. A verdict counts it as half an
          error, or more where the panel sides with none of them.
      - name: metadata
        data_type: json
        description: "{{ doc('metadata') }}"
      - name: position
        data_type: double
        description: Its place in the imported sheet; null where the collection does not say.
      - name: output
        data_type: varchar
        description: The text that the judges gave their verdicts on.
      - name: output_a
        data_type: varchar
        description: The first of two outputs that were compared.
      - name: output_b
        data_type: varchar
        description: The second of them.
      - name: reference
        data_type: varchar
        description: The reference answer or the context that the output was held against.
      - name: system_a
        data_type: varchar
        description: In a battle, whose output is the first of the two.
      - name: system_b
        data_type: varchar
        description: Whose is the second.

  - name: reading_issues
    description: >-
      One row per task class and sign that the string rules read it badly, or that a field is ignored. It is empty
      where there is none.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, issue, message]}
    columns:
      - *collection
      - *task_class
      - name: issue
        data_type: varchar
        description: untyped_golds, contradicted_grades or ignored_field.
      - name: n_found
        data_type: bigint
        description: The golds, grades or questions that show it.
      - name: n_checked
        data_type: bigint
        description: Those that could have shown it.
      - name: withholds_certificates
        data_type: boolean
        description: Whether no verdict of the task class may be certify, because the rules graded some of its answers.
      - name: message
        data_type: varchar
        description: What was found, and the cure.

  - name: model_summary
    description: >-
      One row per model and task class that it answered: its accuracy, and what was left out.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, model]}
    columns:
      - *collection
      - *task_class
      - *model
      - name: n_questions
        data_type: bigint
        description: Questions in the task class.
      - name: n_graded
        data_type: bigint
        description: Answers that are correct, incorrect or refused.
      - name: n_correct
        data_type: bigint
        description: Correct answers.
      - name: n_refused
        data_type: bigint
        description: Refusals. They are graded and not correct.
      - name: n_error
        data_type: bigint
        description: Failed calls, left out.
      - name: n_unparsed
        data_type: bigint
        description: Answers that could not be read, left out.
      - name: n_unresolved
        data_type: bigint
        description: Open-form answers that the string rules could not grade, left out.
      - name: n_unlabelled
        data_type: bigint
        description: Readable answers with neither a gold nor a grade.
      - name: n_missing
        data_type: bigint
        description: Questions that the model has no row for.
      - name: accuracy
        data_type: double
        description: n_correct / n_graded.
      - name: accuracy_low
        data_type: double
        description: The lower end of the 95% Wilson interval of accuracy.
      - name: accuracy_high
        data_type: double
        description: The upper end of that interval.
      - name: string_graded_rate
        data_type: double
        description: The share of its grades that string matching gave.
      - name: model_graded_rate
        data_type: double
        description: The share that a model gave.
      - name: human_graded_rate
        data_type: double
        description: The share that a person gave.
      - name: strict_accuracy
        data_type: double
        description: Accuracy with each unparsed answer to a labelled question counted as wrong.
      - name: strict_accuracy_low
        data_type: double
        description: The lower end of its 95% Wilson interval.
      - name: strict_accuracy_high
        data_type: double
        description: The upper end of that interval.

  - name: model_labels
    description: >-
      One row per model and label in models.csv.
    config:
      contract: {enforced: true}
      meta: {key: [collection, model, label]}
    columns:
      - *collection
      - *model
      - name: label
        data_type: varchar
        description: The column's name, in lower case.
      - name: value
        data_type: varchar
        description: The model's value in that column.

  - name: panel_members
    description: >-
      One row per member of a panel, in each task class that all its members answered.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, model]}
    columns:
      - *collection
      - *task_class
      - &panel
        name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - *model
      - name: pool
        data_type: varchar
        description: The pool that the panel is also summed in; null if none.
      - name: n_members
        data_type: bigint
        description: "{{ doc('n_members') }}"
