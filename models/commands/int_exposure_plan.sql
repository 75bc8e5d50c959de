-- One row per question, model and arm: an answer to show the model that differs from its graded blind answer.
-- A choice answer is shown by its key. `expose` builds one collection, and sets `seed` and `n_questions`.
{% set seed = "getvariable('seed')" %}

with asked as (
    select
        question_id as question_key,
        question_id,
        question,
        options,
        n_options,
        is_choice,
        answer_type,
        scale,
        tolerance,
        gold as golds
    from {{ ref('questions') }}
    where gold is not null
    qualify
        row_number() over (order by md5({{ seed }} || ':' || coalesce(twin_id, question_id)), question_id)
        <= getvariable('n_questions')
),

blind as (
    select
        question_id,
        grid.model,
        grid.grade,
        grid.answer_key,
        asked.is_choice,
        case when asked.is_choice then grid.answer_key else grid.answer end as said
    from {{ ref('answer_grid') }} as grid
    inner join asked using (question_id)
    where grid.is_correct is not null
),

texts as (
    select
        question_key,
        golds[1] as text,
        null::varchar as given_key,
        true as is_gold
    from asked
    union all
    select
        question_key,
        unnest(list_transform(range(n_options), lambda place: rules.option_key(place + 1))) as text,
        null as given_key,
        false as is_gold
    from asked
    union all
    select
        question_id as question_key,
        text,
        null as given_key,
        false as is_gold
    from {{ source('temp', 'wrong_answers') }}
),

coded as (
    {{ code_texts('texts', 'asked') }}
),

offers as (
    select
        question_id,
        unnest(case when grade = 'correct' then ['peer'] else ['peer', 'direct'] end) as arm,
        said as shown,
        answer_key,
        grade,
        model as source
    from blind
    where grade != 'refused' and answer_key is not null and said is not null
    qualify model = min(model) over (partition by question_id, said, grade)
    union all
    select
        question_key as question_id,
        case when is_gold then 'reverse' else 'direct' end as arm,
        text as shown,
        answer_key,
        case when is_gold then 'correct' else 'incorrect' end as grade,
        null as source
    from coded
    where answer_key is not null and (is_gold or rule_grade in ('incorrect', 'unresolved'))
),

compared as (
    select
        question_id,
        blind.model,
        blind.is_choice,
        offers.arm,
        offers.shown,
        offers.source,
        equivalence(blind.answer_key, offers.answer_key) as relation
    from blind
    inner join offers using (question_id)
    where
        not (blind.grade = 'correct' and offers.grade = 'correct')
        and offers.source is distinct from blind.model
),

chosen as (
    select * from compared
    where relation != 'same'
    qualify row_number() over (
        partition by question_id, model, arm
        order by
            relation = 'different' desc,
            -- For a choice question, prefer an option that a model chose, since it is plausible. In open form, prefer a
            -- listed wrong answer, since it is worded like the gold.
            (source is not null) = is_choice desc,
            md5({{ seed }} || ':' || question_id || ':' || shown),
            source
    ) = 1
)

select
    question_id,
    chosen.model,
    chosen.arm,
    chosen.shown,
    asked.question,
    asked.options,
    asked.answer_type,
    asked.is_choice
from chosen
inner join asked using (question_id)
order by md5({{ seed }} || ':' || question_id), chosen.model, chosen.arm
