-- One row per question that has a copy in its task class: the group that the copies share.
-- Copies have the same texts, options and text metadata. Numbers in the metadata, such as a run's, are ignored.
with questions as (
    select * from {{ ref('stg_questions') }}
    where question is not null and collection in (select collection from {{ ref('collections') }})
),

-- A text that the whole task class shares is an instruction, and does not make its items copies.
repeated_texts as (
    select
        collection,
        task_class,
        hash(question) as text_hash,
        count(*) filter (where group_id is null) as n_ungrouped
    from questions
    group by collection, task_class, text_hash
    qualify n_ungrouped > 1 and count(*) over (partition by collection, task_class) > 1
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
    where group_id is null and (collection, task_class, hash(question)) in (
        select (collection, task_class, text_hash) from repeated_texts
    )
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
