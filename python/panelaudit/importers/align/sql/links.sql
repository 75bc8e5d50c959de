-- One row per statement of the present run that speaks of a question which another statement spoke of first.
with
with_ids as (
    select number, id, task from statements anti join mixed_ids using (id)
    where record is null and $may_share_ids
),

earlier as (select id, task, min(number) as question from questions where $may_share_ids group by all),

repeated as (select id, task, min(number) as question from with_ids group by all having count(*) > 1),

by_id as (
    select with_ids.number, coalesce(earlier.question, named.number, repeated.question) as question
    from with_ids
    left join earlier using (id, task)
    left join repeated using (id, task)
    left join questions as named on named.question_id = with_ids.id and with_ids.task = ''
),

by_position as (
    select own.number, coalesce(claims.question, own.first) as question
    from (select number, min(number) over (partition by task, id) as first from statements where record is not null and $has_positions) as own
    left join claims on claims.number = own.first
)

select * from (from by_id union all from mixed_links union all from by_position)
where question != number
