models:
  - name: agreement_verdict
    description: >-
      One row per panel, number of votes, band and slice: whether to trust the panel's answer, judged from what
      is known without the gold.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, votes, band, slice_kind, slice]}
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
        description: The size of the largest group of members that agree; 1 where two groups tie, and 0 where a lone judge refuses.
      - name: slice_kind
        data_type: varchar
        description: all, category, system, or answer (where every question has the same options or a scale).
      - name: slice
        data_type: varchar
        description: >-
          The category, the system, the rounded score, or the option's text (its letter if texts are not stored);
          null for all.
      - name: n_questions
        data_type: bigint
        description: Labelled questions with these votes.
      - name: n_wrong
        data_type: bigint
        description: Those where the panel's answer is not correct.
      - name: error_rate
        data_type: double
        description: >-
          The estimated error over the band's questions, labelled or not, with each label at its weight and a
          disputed question as half an error or more. Null where unseen_rate is over 5%.
      - name: error_low
        data_type: double
        description: The lower end of its interval, at confidence_level. It allows for weights, groups and unseen_rate.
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
        description: >-
          certify where error_bound is within the limit, 1 − min_precision, and there is no doubt; escalate where
          error_low is beyond it, or the panel gives one answer to every item and is sometimes wrong; else
          inconclusive.
      - &labels_needed
        name: labels_needed
        data_type: bigint
        description: >-
          How many of the task class's unlabelled questions to label, drawn at random, for an 80% chance of
          settling the verdict. Null where labelling what is left would not do that. To plan labels, use label_needs.
      - &reason
        name: reason
        data_type: varchar
        description: Why, in words.
      - name: doubt
        data_type: varchar
        description: >-
          Why a verdict is inconclusive: no_labels, unseen, misread, lenient, one_label, uncorrelated,
          one_sided_review, too_few_checks, unresolved, uneven_band, riskier_rest, too_few_groups, too_few_labels,
          too_few_questions, too_near or not_reached. Else null.
      - name: votes_from
        data_type: integer
        description: >-
          The fewest votes of the band that this row is judged in. Up to five members, it is votes.
      - name: votes_to
        data_type: integer
        description: The most votes of that band.
      - name: effective_size
        data_type: double
        description: How many random, independent labels the band's labels are worth.
      - name: unseen_rate
        data_type: double
        description: The share of the band's questions that are in strata without a label.
      - name: first_error_rate
        data_type: double
        description: >-
          error_rate under the golds as they were before review. Null unless a review changed a gold of the
          task class.
      - name: first_error_low
        data_type: double
        description: The lower end of its interval.
      - name: first_error_high
        data_type: double
        description: The upper end of that interval.
      - name: error_bound
        data_type: double
        description: >-
          The most that the error can be, however often you have looked: the smallest limit that the row would
          pass, on all its questions and on the unlabelled ones alone. Null without a label.
      - name: is_taken_out
        data_type: boolean
        description: >-
          Whether this slice is left out of what a certificate would accept, because it is doubtful or has too
          few labels.
      - name: n_disputed
        data_type: bigint
        description: Questions with these votes on which people tie or could not tell. They are not in n_questions.
      - name: band
        data_type: integer
        description: >-
          How sure the judges look, from 1, the surest, down. A panel's bands go by its votes. A lone judge's are
          the thirds of its confidence, then its answers without one, and last its refusals.
      - name: confidence_from
        data_type: double
        description: The lowest confidence in a lone judge's band. Null for a band without confidences, and for a larger panel.
      - name: confidence_to
        data_type: double
        description: The highest confidence in that band.
      - name: is_accepted
        data_type: boolean
        description: >-
          Whether the row's items are accepted, but for those that are also in a slice that is taken out or in a
          stratum without a label. A slice may be accepted with its band before it has a certificate of its own.
      - name: exception
        data_type: varchar
        description: >-
          How a slice departs from its band: send, where it is taken out, or accept, where it is accepted and the
          band is not. Else null.

  - name: acceptance
    description: >-
      One row per panel: how many unlabelled items it accepts, and how often those are wrong. panel_votes lists
      them.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel]}
    columns:
      - *collection
      - *task_class
      - *panel
      - name: n_unlabelled
        data_type: bigint
        description: The task class's items without a label, whether or not every member answered them.
      - name: n_accepted
        data_type: bigint
        description: Those that may be taken without a check. The rest go to a person.
      - name: error_rate
        data_type: double
        description: >-
          Their estimated error, before any category or system was taken out. Null where none is accepted. Where
          n_unlabelled is 0, it is that of the n_acceptable items.
      - name: error_bound
        data_type: double
        description: >-
          The most that this error can be, with 95% confidence: the largest error_bound of the certificates that
          they rest on.
      - name: max_error
        data_type: double
        description: The limit that the build was given, 1 − min_precision.
      - name: n_questions
        data_type: bigint
        description: All the task class's items, but for those that a review left out.
      - name: n_acceptable
        data_type: bigint
        description: Those, labelled or not, that are of a kind that is accepted.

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
        description: Those where the panel's answer is correct. A tie is drawn by lot among the answers.
      - name: majority_accuracy
        data_type: double
        description: >-
          The estimated accuracy of the panel's answer over all its questions, labelled or not. Null where
          unseen_rate is over 5%.
      - name: majority_accuracy_low
        data_type: double
        description: The lower end of the 95% interval of majority_accuracy.
      - name: majority_accuracy_high
        data_type: double
        description: The upper end of that interval.
      - name: best_member
        data_type: varchar
        description: The member that is right most often, with each label at its weight.
      - name: best_member_accuracy
        data_type: double
        description: Its accuracy, weighted likewise.
      - name: ties_to_best_accuracy
        data_type: double
        description: The majority's accuracy if tied votes went to the best member, and not by lot.
      - name: n_majority_only
        data_type: bigint
        description: Questions that the majority gets right and the best member does not.
      - name: n_best_member_only
        data_type: bigint
        description: The reverse.
      - name: commonest_gold_accuracy
        data_type: double
        description: The accuracy of always giving the commonest gold, weighted likewise.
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
          The error to expect on them, from their mix of strata; null if over 5% are in strata without a label.
      - name: unseen_rate
        data_type: double
        description: The share of the panel's questions that are in strata without a label.
      - name: labels_differ_in
        data_type: varchar[]
        description: >-
          In which of answer, category, confidence, position, system and votes the labelled questions are unlike
          the rest. Unless it is empty, tables without weights (model_summary, φ, lift) do not stand for all the questions.
      - name: gold_review
        data_type: varchar
        description: >-
          Where a review changed golds: whole if it covered them all, sampled if it included a random sample,
          else one_sided. Null where none changed.
      - name: best_member_beats_constant
        data_type: boolean
        description: The best member's beats_constant in judge_quality; null without fixed options or a scale.
      - name: best_member_hardly_varies
        data_type: boolean
        description: Its hardly_varies there.
      - name: best_member_p_value
        data_type: double
        description: McNemar's exact test of the majority against the best member, allowing for weights and groups.
      - name: mix_p_value
        data_type: double
        description: The χ² test that labelled and unlabelled questions have one mix of votes.
      - name: is_mix_shifted
        data_type: boolean
        description: >-
          Whether that p-value is under 0.05, so that the labelled questions may not stand for the others.
      - name: majority_against_best
        data_type: varchar
        description: >-
          better or worse, where best_member_p_value is under 0.05; else no_clear_gap. Null for a panel of one, or
          without an estimate.

  - name: escalation_policy
    description: >-
      One row per panel or pool and quintile: whether agreement may certify an answer there.
    config:
      contract: {enforced: true}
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
        description: The lower end of its 95% Wilson interval, counting each question once and allowing for groups.
      - name: p_high_clustered
        data_type: double
        description: The upper end of that interval.
      - name: lift
        data_type: double
        description: "{{ doc('lift') }}"
      - *labels_needed
      - *reason
      - name: doubt
        data_type: varchar
        description: >-
          Why a verdict is inconclusive: no_labels, unlike_rest, misread, lenient, uncorrelated, too_few_labels,
          too_few_questions, too_near, no_lift, too_few_groups, too_few_checks, unresolved, one_sided_review,
          disputed or doubtful_pairs. Else null.

  - name: discipline_audit
    description: >-
      One row per panel of two or more and rule of the paper's four.
    config:
      contract: {enforced: true}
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
      contract: {enforced: true}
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
      - name: n_same_gold
        data_type: bigint
        description: Questions of the task class with this gold; null unless all have the same options.
      - name: n_same_gold_suspect
        data_type: bigint
        description: Those of them that are in this table.
      - name: is_lean
        data_type: boolean
        description: >-
          Whether the models outvote most of the ten or more questions with this gold, and do not do so for every
          gold. They then lean away from that label, and the row is little evidence of a wrong gold.

  - name: paper_comparison
    description: >-
      One row per figure published in the paper and each figure of that kind in the task class. Models of the
      tier `frontier` or `local` stand beside the paper's of that tier alone, and all the models beside its
      sixteen. Any others stand beside its most general figure.
    config:
      contract: {enforced: true}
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
        description: The panel, pool, scope or tier that value is of.
      - name: value
        data_type: double
        description: >-
          The figure here; null if this task class has none. Open-form unanimous error is the plain rate where
          there are no confidences.
      - name: value_low
        data_type: double
        description: The lower end of its 95% interval.
      - name: value_high
        data_type: double
        description: The upper end of that interval.
      - name: paper_value
        data_type: double
        description: The published figure; null where only a range is given, or the paper has none for this tier.
      - name: paper_low
        data_type: double
        description: The lower end of the published interval or range.
      - name: paper_high
        data_type: double
        description: The upper end.
      - name: paper_counts
        data_type: varchar
        description: The published counts behind it.
      - name: paper_subject
        data_type: varchar
        description: What the paper measured it on.

  - name: panel_votes
    description: >-
      One row per panel and question that every member answered, labelled or not: the panel's answer, the verdict
      on such a vote, and the question's quintiles.
    config:
      contract: {enforced: true}
      meta: {key: [collection, panel, question_id]}
    columns:
      - name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: n_members
        data_type: bigint
        description: The size of the panel.
      - name: votes
        data_type: integer
        description: The size of the largest group that agrees; 1 for a tie, and 0 where a lone judge refuses.
      - name: answer_key
        data_type: varchar
        description: The key of the panel's answer; null where the judges refuse, or where several give no answer twice.
      - name: answer
        data_type: varchar
        description: That answer as the option's text, the median score, or a member's own words.
      - name: status
        data_type: varchar
        description: graded, unlabelled, or unresolved where a member's answer waits for a grade.
      - name: is_right
        data_type: boolean
        description: Whether the panel's answer is right; null unless there is one and it is graded.
      - name: n_correct
        data_type: integer
        description: The members who are right; null unless graded.
      - name: verdict
        data_type: varchar
        description: The verdict of agreement_verdict on all the questions with these votes.
      - name: category_verdict
        data_type: varchar
        description: Its verdict on those of this question's category.
      - name: answer_verdict
        data_type: varchar
        description: The same for those with this answer, where all the questions have the same options or a scale.
      - name: population_quintile
        data_type: integer
        description: "{{ doc('population_quintile') }}"
      - name: leave_panel_out_quintile
        data_type: integer
        description: "{{ doc('leave_panel_out_quintile') }}"
      - name: supplied_quintile
        data_type: integer
        description: "{{ doc('supplied_quintile') }}"
      - name: is_accepted
        data_type: boolean
        description: >-
          Whether the answer may be taken without a check: its votes, its answer or its category is certified, none
          of its slices is taken out, and a label speaks for it. Go by this, and not by the verdicts. A tied vote
          and a disputed question are never accepted.
      - name: system_verdict
        data_type: varchar
        description: The verdict on the questions with these votes and this question's system.
      - name: band
        data_type: integer
        description: The question's band in agreement_verdict.

  - name: task_summary
    description: >-
      One row per task class: what to do with its items, and which systems and judges lead.
      The summary and the report open with it.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class]}
    columns:
      - *collection
      - *task_class
      - name: panel
        data_type: varchar
        description: >-
          The panel that the decision and the scores go by: the first that you named, or else all, or else the
          automatic trio that accepts the most.
      - name: members
        data_type: varchar[]
        description: The judges on that panel.
      - name: decision
        data_type: varchar
        description: >-
          accept, where some items are accepted. Otherwise why none is: no_panel, no_labels, too_wrong,
          too_few_labels, too_few_items (the labels that it takes are too many for so few items), too_near (the error
          is near the limit, or over it) or withheld (see the doubt in agreement_verdict).
      - name: n_items
        data_type: bigint
        description: The task class's items.
      - name: n_unlabelled
        data_type: bigint
        description: Those without a label.
      - name: n_accepted
        data_type: bigint
        description: The unlabelled items that the panel accepts.
      - name: error_rate
        data_type: double
        description: How often the accepted items are wrong, as in acceptance.
      - name: error_bound
        data_type: double
        description: The most that this error can be.
      - name: good_label
        data_type: varchar
        description: >-
          The label, or the end of the scale, that is the good one: that of --good, or else a usual one such as
          pass. Null where neither tells, and the systems are then not ranked.
      - name: outcome
        data_type: varchar
        description: The outcome of system_scores that stands for the task class.
      - name: best_systems
        data_type: varchar[]
        description: >-
          The system with the best estimate, and those that are not clearly behind it. Null without a good label.
          With a leaderboard, it lists the systems that could be first in the largest league.
      - name: best_judges
        data_type: varchar[]
        description: The leading model of judge_comparison, and those that it does not clearly beat.

  - name: label_needs
    description: >-
      One row per task class and purpose of labelling: whether to go on, and about how many more labels it takes.
      The summary, the report, `label` and `review export --plan` all go by it.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, purpose]}
    columns:
      - *collection
      - *task_class
      - name: purpose
        data_type: varchar
        description: Either accept, or scores. The second is there only with fixed options or a scale.
      - name: is_default
        data_type: boolean
        description: Whether this is the purpose where you name none. That is scores if the items name systems.
      - name: n_labels
        data_type: bigint
        description: The items that have a label, or that people left in dispute.
      - name: status
        data_type: varchar
        description: >-
          Go on if it is first (there is no estimate yet) or open. Stop if it is settled, hopeless (nothing is
          likely to be accepted), not_worth_it (the labels would cost more than they bring) or complete (no item is
          left).
      - name: labels_needed
        data_type: bigint
        description: >-
          About how many more labels, drawn by a plan, give a first estimate or settle what is open. Null where it
          is time to stop.
      - name: band
        data_type: integer
        description: The band that a plan aims at, as in agreement_verdict. Null where it draws from all the items.
      - name: answer
        data_type: varchar
        description: The panel's answer that it aims at within that band. Null for all of them.
      - name: widest_margin
        data_type: double
        description: >-
          For scores, half the width of the widest system's interval, as a share of the scale. At 0.05 it is settled.
          For a leaderboard it is that of the median system, as a chance to win.

  - name: item_decisions
    description: >-
      One row per item: the verdict of the panel that task_summary names, what to do with the item, and why. An
      audit's decisions.csv sets these beside your own rows.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id]}
    columns:
      - *collection
      - *task_class
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: verdict
        data_type: varchar
        description: The panel's answer in your own words; null where it has none.
      - name: decision
        data_type: varchar
        description: accept, send to a person, or already labelled.
      - name: why
        data_type: varchar
        description: The reason, in a sentence.
      - name: final_label
        data_type: varchar
        description: What to go by, which is people's label or else the accepted verdict. Null if there is neither.
