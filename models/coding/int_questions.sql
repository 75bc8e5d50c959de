-- One row per question, with the gold that stands after the reviews.
-- Long texts stay in staging, except the question of an open-form item, which the rules read.
-- depends_on: {{ ref('int_order_functions') }}
with stated as (
    select
        stated.* replace (
            scales.scale as scale,
            case when stated.n_options is null and scales.scale is null then stated.question end as question
        ),
        stated.output_a is not null as has_two_outputs,
        {{ position('stated') }} + 1 as question_key
    from {{ ref('stg_questions') }} as stated
    left join {{ ref('stg_scales') }} as scales using (collection, task_class)
    where stated.is_object and collection in (select collection from {{ ref('collections') }})
),

rated as (
    {{ rater_golds(ref('int_ratings'), 'collection, question_id') }}
),

questions as (
    select
        stated.* replace (
            coalesce({{ standard_golds('stated.golds', 'stated') }}, rated.golds) as golds,
            coalesce(stated.group_id, copies.group_id) as group_id
        ),
        coalesce(rated.n_ratings, 0) as n_ratings,
        rated.tied_golds
    from stated
    left join {{ ref('int_copies') }} as copies using (collection, question_id)
    left join rated using (collection, question_id)
),

-- A commitment log does not cover swapped verdicts, which could have been added afterwards. So it rules them out.
swapped as (
    select distinct
        collection,
        questions.task_class
    from {{ ref('stg_answers') }} as answers
    inner join questions using (collection, question_id)
    inner join {{ ref('collections') }} as collections using (collection)
    where answers.swapped_answer is not null and not collections.is_blind_verified
),

gold_reviews as (
    select
        collection,
        question_id,
        reviews.grader,
        reviews.gold_status,
        reviews.is_random,
        questions.golds is null as is_first_label,
        not is_first_label or reviews.golds is null or coalesce(reviews.gold_status, 'ok') != 'ok' as is_second_look,
        -- Two reviewers who write "B" and that option's text are of one mind.
        list_sort({{ standard_golds('reviews.golds', 'questions') }}) as golds
    from {{ ref('stg_reviews') }} as reviews
    inner join questions using (collection, question_id)
    anti join {{ ref('int_reviewed_scores') }} using (collection, question_id, reviewer)
    where reviews.model is null
),

opinions as (
    select
        collection,
        question_id,
        grader,
        case
            when golds is not null and (is_first_label or gold_status is distinct from 'ok')
                then { 'status': 'replace', 'golds': golds }
            else { 'status': coalesce(gold_status, 'ok'), 'golds': null }
        end as opinion
    from gold_reviews
    where golds is not null or not is_first_label
),

verdicts as (
    {{ settled_reviews('opinions', 'collection, question_id', 'opinion') }}
),

looked_at as (
    select
        collection,
        question_id,
        if(bool_or(is_random), 'random', 'chosen') as review_kind,
        -- A person's review outranks a model's.
        max((grader is not distinct from 'human', coalesce(gold_status, 'ok') != 'ok'))[2] as is_objected_to
    from gold_reviews
    where is_second_look and (is_first_label or {{ var('apply_reviews') }}::boolean)
    group by all
),

-- A label that came through a review can be contested in turn, and that applies without `apply_reviews`.
first_labels as (
    {{ settled_reviews('(select * from gold_reviews where not is_second_look)', 'collection, question_id', 'golds') }}
),

-- Reviewers who gave different first labels tie as raters do. One who could not tell names no label.
undecided as (
    select
        collection,
        question_id,
        list_sort(list_distinct(flatten(list(golds)))) as tied_golds
    from gold_reviews
    where is_first_label and (golds is not null or coalesce(gold_status, 'ok') != 'ok')
    group by all
),

reviewed as (
    select
        questions.* replace (coalesce(questions.tied_golds, undecided.tied_golds) as tied_golds),
        verdicts.opinion,
        looked_at.review_kind,
        looked_at.is_objected_to,
        coalesce(questions.golds, first_labels.opinion, verdicts.opinion.golds) as first_golds,
        case
            when swapped.task_class is null then false
            else rules.candidates(questions.options, questions.n_options) is not null
        end as has_both_orders
    from questions
    left join swapped using (collection, task_class)
    left join verdicts using (collection, question_id)
    left join first_labels using (collection, question_id)
    left join looked_at using (collection, question_id)
    left join undecided using (collection, question_id)
),

flagged as (
    select
        *,
        case
            when golds is null then coalesce(first_golds != opinion.golds, first_golds is not null)
            else {{ var('apply_reviews') }}::boolean and coalesce(opinion.golds != list_sort(first_golds), false)
        end as is_regraded,
        {{ var('apply_reviews') }}::boolean and coalesce(opinion.status = 'wrong', false) as is_left_out
    from reviewed
)

select
    question_key,
    collection,
    task_class,
    question_id,
    question,
    options,
    n_options,
    n_options is not null as is_choice,
    min((options, n_options)) over task = max((options, n_options)) over task and is_choice as has_fixed_options,
    case when is_regraded then opinion.golds else first_golds end as golds,
    first_golds,
    is_regraded,
    is_left_out,
    category,
    difficulty,
    twin_id,
    group_id,
    system,
    case when not is_choice and scale is null then answer_type end as answer_type,
    case
        when scale is not null then coalesce(tolerance, rules.default_tolerance(scale))
        when not is_choice and answer_type in ('number', 'math') then tolerance
    end as tolerance,
    review_kind,
    coalesce(is_objected_to and not is_regraded and not is_left_out, false) as is_contested,
    scale,
    n_ratings,
    tied_golds is not null and first_golds is null as is_disputed,
    case when is_disputed then tied_golds end as tied_golds,
    position,
    has_both_orders,
    has_two_outputs,
    system_a,
    system_b
from flagged
window task as (partition by collection, task_class)
