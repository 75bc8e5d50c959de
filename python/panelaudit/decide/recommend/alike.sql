-- One row per pair of unequal open-form keys that are the same answer.
-- `same` holds only for keys that share a word, so only those are compared.
with keys as (
    select distinct
        place,
        key_number,
        answer_key
    from answers
    where not is_choice and answer_key is not null and isnan(score)
),

words as (
    select
        place,
        key_number,
        unnest(list_distinct(string_split(answer_key, ' '))) as word
    from keys
),

pairs as (
    select distinct
        one.key_number as number_a,
        other.key_number as number_b
    from words as one
    inner join words as other on one.place = other.place and one.word = other.word and one.key_number < other.key_number
)

select
    pairs.number_a,
    pairs.number_b
from pairs
inner join keys as one on pairs.number_a = one.key_number
inner join keys as other on pairs.number_b = other.key_number
where same(one.answer_key, other.answer_key)
