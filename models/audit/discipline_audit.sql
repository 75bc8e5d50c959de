-- One row per panel of two or more and rule of the paper's four.
{% set panel = 'collection, task_class, panel' %}
{% set min_shared_questions, min_quintile_questions = 100, 30 %}

with pairs as (
    {{ member_pairs(ref('panel_members'), ref('int_pair_correlations')) }}
),

policies as (
    select * from {{ ref('escalation_policy') }}
    where not is_pool
),

measured_dependence as (
    select
        {{ panel }},
        1 as rule,
        if(count(phi) = count(*) and min(n_questions) >= {{ min_shared_questions }}, 'pass', 'fail') as status,
        printf(
            'φ is defined for %d of %d pairs%s, on at least %,d shared questions each; %d are needed.',
            count(phi), count(*), coalesce(printf(' (%.2f to %.2f)', min(phi), max(phi)), ''), min(n_questions),
            {{ min_shared_questions }}
        ) as evidence
    from pairs
    group by {{ panel }}
),

-- The ladder that the panel's verdicts rest on, or else the population's.
ladders as (
    select
        {{ panel }},
        ladder.ranking,
        min(ladder.n_questions) as n_fewest,
        max(internal.lift_in_words(ladder.lift, ladder.lift_is_infinite)) filter (where quintile = 1) as hardest_lift
    from policies
    inner join {{ ref('lift_ladder') }} as ladder using ({{ panel }}, quintile)
    where ladder.coding = 'protocol' and ladder.ranking = coalesce(policies.ranking, 'population')
    group by all
),

stratified_lift as (
    select
        {{ panel }},
        2 as rule,
        if(ladders.n_fewest >= {{ min_quintile_questions }}, 'pass', 'fail') as status,
        printf(
            'Lift is %s in the hardest quintile (%s ranking) and %s pooled. '
            || 'The smallest quintile has %,d questions; {{ min_quintile_questions }} are needed.',
            ladders.hardest_lift, replace(ladders.ranking, '_', '-'),
            internal.lift_in_words(pooled.lift, pooled.lift_is_infinite), ladders.n_fewest
        ) as evidence
    from ladders
    inner join {{ ref('pooled_lift') }} as pooled using ({{ panel }})
    where pooled.coding = 'protocol'
),

blind_answers as (
    select distinct
        {{ panel }},
        3 as rule,
        case
            when not collections.is_blind_declared then 'fail'
            when collections.is_blind_verified then 'pass'
            else 'unknown'
        end as status,
        case
            when not collections.is_blind_declared then 'The manifest declares that the answers were not blind.'
            when collections.is_blind_verified then 'Every answer matches a commitment, closed before any exposure.'
            when collections.is_blind_declared then 'The manifest declares blind answers; no commitments verify it.'
            else 'The manifest does not say whether the answers were blind.'
        end as evidence
    from policies
    inner join {{ ref('collections') }} as collections using (collection)
),

quintile_lists as (
    select
        {{ panel }},
        string_agg(quintile, ', ' order by quintile) filter (where verdict = 'escalate') as to_escalate,
        string_agg(quintile, ', ' order by quintile) filter (where verdict = 'inconclusive') as unsettled,
        max(reason) filter (where verdict = 'not_assessable') as why_not_assessable
    from policies
    group by all
),

unaided_agreement as (
    select
        {{ panel }},
        4 as rule,
        case
            when to_escalate is not null then 'fail'
            when coalesce(unsettled, why_not_assessable) is not null then 'unknown'
            else 'pass'
        end as status,
        coalesce(
            'Agreement must be escalated in quintile ' || to_escalate || ' (1 is the hardest).',
            'The evidence is inconclusive in quintile ' || unsettled || ' (1 is the hardest).',
            why_not_assessable,
            'Agreement certifies in every quintile.'
        ) as evidence
    from quintile_lists
),

rules as (
    select * from measured_dependence
    union all
    select * from stratified_lift
    union all
    select * from blind_answers
    union all
    select * from unaided_agreement
)

select
    {{ panel }},
    rule,
    ['Dependence is measured', 'Lift is stratified', 'Answers were blind', 'Agreement may certify unaided'][rule]
        as rule_name,
    status,
    evidence
from rules
order by {{ panel }}, rule
