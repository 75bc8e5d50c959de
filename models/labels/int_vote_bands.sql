-- One row per panel, number of votes and band.
-- Bands rank how sure the judges look, and band 1 is the surest. A panel's bands follow its votes, and a lone judge's
-- follow its confidence. Labels play no part.
{% set panel = 'collection, task_class, panel' %}

with questions as (
    {% for votes in [ref('int_panel_questions'), ref('int_first_votes')] %}
        select
            {{ panel }},
            question_id,
            n_members,
            votes,
            {{ banding_confidence('asked') }} as confidence
        from {{ votes }} as asked
        {{ 'union' if not loop.last }}
    {% endfor %}
),

counted as (
    select
        {{ panel }},
        n_members,
        votes,
        confidence,
        count(*) as n_questions
    from questions
    group by all
),

-- A lone judge's steps are the thirds of its confidence, then its answers without a confidence, then its refusals. A
-- panel of up to five has a step for each number of votes. A larger panel's steps are all members, nine in ten, three
-- in four, more than half, and the rest.
stepped as (
    select
        *,
        case
            when n_members = 1 then coalesce({{ part_of('confidence', 3, panel, 'n_questions') }}, votes - 1)
            when n_members <= 5 then votes
            else
                len(list_filter([1, 0.9, 0.75], lambda share: votes >= share * n_members))
                + (2 * votes > n_members)::int
        end as step
    from counted
),

-- A step with under a twentieth of the questions joins the one below, though a majority never joins a minority.
opened as (
    select
        *,
        sum(n_questions) over (partition by {{ panel }}, step) as n_in_step,
        n_members between 2 and 5 or step <= 1
        or 20 * n_in_step >= sum(n_questions) over (partition by {{ panel }}) as opens_band
    from stepped
),

joined as (
    select
        *,
        coalesce(max(step) filter (where opens_band and step > 0) over up_to_here, sign(step)) as lowest_step
    from opened
    window up_to_here as (partition by {{ panel }} order by step)
)

select
    {{ panel }},
    n_members,
    votes,
    (dense_rank() over (partition by {{ panel }} order by lowest_step desc))::integer as band,
    min(votes) over same_band as votes_from,
    max(votes) over same_band as votes_to,
    min(confidence) as confidence_from,
    max(confidence) as confidence_to
from joined
group by {{ panel }}, n_members, votes, lowest_step
window same_band as (partition by {{ panel }}, lowest_step)
