-- One row per panel and number of votes, with the band of votes that it is judged in. No label has a part in this.
{% set panel = 'collection, task_class, panel' %}

with questions as (
    {% for votes in [ref('int_panel_questions'), ref('int_first_votes')] %}
        select
            {{ panel }},
            question_id,
            n_members,
            votes
        from {{ votes }}
        {{ 'union' if not loop.last }}
    {% endfor %}
),

-- Above five members: all, nine in ten, three in four, more than half, and the rest.
counted as (
    select
        {{ panel }},
        n_members,
        votes,
        case
            when n_members <= 5 then votes
            else
                len(list_filter([1, 0.9, 0.75], lambda share: votes >= share * n_members))
                + (2 * votes > n_members)::int
        end as step,
        count(*) as n_questions
    from questions
    group by all
),

-- A step with under a twentieth of the questions joins the one below, though a majority never joins a minority.
opened as (
    select
        *,
        sum(n_questions) over (partition by {{ panel }}, step) as n_in_step,
        n_members <= 5 or step <= 1 or 20 * n_in_step >= sum(n_questions) over (partition by {{ panel }}) as opens_band
    from counted
),

banded as (
    select
        *,
        coalesce(max(step) filter (where opens_band and step > 0) over up_to_here, sign(step)) as band
    from opened
    window up_to_here as (partition by {{ panel }} order by step)
)

select
    {{ panel }},
    n_members,
    votes,
    min(votes) over same_band as votes_from,
    max(votes) over same_band as votes_to
from banded
window same_band as (partition by {{ panel }}, band)
