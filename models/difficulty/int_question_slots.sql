-- One row per ranked question, with its place in each of the two orders that questions are packed in.
with questions as (
    select
        collection,
        task_class,
        question_id,
        n_options,
        -- Accuracy has 21 levels. That is fine enough to hold difficulty fixed, and coarse enough to fill the words.
        round(20 * n_correct / n_graded)::integer as level,
        row_number() over (partition by collection, task_class order by md5(question_id)) - 1 as slot
    from {{ ref('questions') }}
    where is_ranked
),

alike as (
    select
        *,
        row_number() over (partition by collection, task_class, level, n_options order by slot) - 1 as place
    from questions
)

select
    collection,
    task_class,
    question_id,
    slot,
    level,
    n_options,
    -- In this order a word holds only questions of one level and one number of options.
    64 * (
        dense_rank() over (partition by collection, task_class order by level, n_options, {{ word_of('place') }}) - 1
    ) + place % 64 as level_slot
from alike
