-- One row per question that has a copy in its task class: the group that the copies share.
-- Copies have the same texts, options and text metadata. Numbers in the metadata, such as a run's, are ignored.
{% set fewest_bytes_of_an_output = 40 %}

with questions as (
    select * from {{ ref('stg_questions') }}
    where collection in (select collection from {{ ref('collections') }})
),

-- Different items often have the same short output, such as "Yes", so only a longer one can stand in for a question.
hashed as (
    select
        collection,
        task_class,
        question_id,
        group_id,
        case when question is not null then hash(question) end as question_hash,
        hash(question, output, output_a, output_b) as text_hash,
        coalesce(greatest(strlen(output), strlen(output_a), strlen(output_b)) >= {{ fewest_bytes_of_an_output }}, false)
            as has_long_output
    from questions
    where question is not null or has_long_output
),

-- A text that the whole task class shares is an instruction, and does not make its items copies.
identified as (
    select * from hashed
    window task as (partition by collection, task_class)
    qualify
        (question_hash is not null and min(question_hash) over task != max(question_hash) over task)
        or (has_long_output and min(text_hash) over task != max(text_hash) over task)
),

repeated as (
    select
        collection,
        question_id
    from identified
    where group_id is null
    qualify count(*) over (partition by collection, task_class, text_hash) > 1
),

candidates as (
    select
        collection,
        task_class,
        question_id,
        question,
        options,
        [output, output_a, output_b, reference, system_a, system_b] as judged_texts,
        metadata
    from questions
    semi join repeated using (collection, question_id)
),

metadata_texts as (
    select
        collection,
        question_id,
        list_sort(list((field.fullkey, field.atom::varchar))) as texts
    from candidates, json_tree(candidates.metadata) as field
    where field.type = 'VARCHAR' and try_cast(field.atom ->> '$' as double) is null
    group by all
)

select
    collection,
    question_id,
    'copies of ' || min(question_id) over copies as group_id
from candidates
left join metadata_texts using (collection, question_id)
window copies as (partition by collection, task_class, question, options, judged_texts, texts)
qualify count(*) over copies > 1
