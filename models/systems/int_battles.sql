-- One row per panel and kind of battle: their number, and their outcome by the panel, by the label, and corrected.
-- An outcome is 1 where the first system wins, 0 where the second does, and a half for a tie.
{% set task = 'collection, task_class' %}
{% set panel = task ~ ', panel' %}

with sides as (
    select * from {{ ref('int_pair_sides') }}
    where has_battles
),

panels as (
    select distinct {{ panel }} from {{ ref('panel_members') }}
    semi join sides using ({{ task }})
),

items as (
    {{ scored_items('panels', ref('int_questions'), ref('int_panel_labels'), ref('int_gold_reviews')) }}
),

-- A review of only the disputed labels moves them towards the judges, so the first labels stand after one.
battles as (
    select
        {{ panel }},
        system_a,
        system_b,
        group_id,
        hash(items.stratum) as stratum,
        case when has_answer then answer when not has_answer then 'tie' end as said,
        if(gold_review = 'one_sided', first_golds, golds)[1] as gold_key,
        {{ option_name('gold_key', 'options') }} as gold_label,
        case when gold_key is not null then layer_if_labelled end as layer,
        -- The weights depend only on whether the outcome is known, so any number will do.
        case when gold_key is not null and is_checked then 0 end as outcome,
        count(*) as n
    from items
    where system_a != system_b and (not is_left_out or gold_review = 'one_sided')
    group by all
),

cells as (
    select * rename (said_share as judged, gold_share as gold)
    from ({{ with_shares_of_a('battles', 'sides') }})
),

weights as (
    {{ weighted('cells', panel) }}
),

strata as (
    select
        {{ panel }},
        stratum,
        internal.stable(fsum(n * weight * gold) / nullif(fsum(n * weight), 0)) as mean_gold,
        coalesce(sum(n) filter (where weight > 0), 0) as n_labels,
        coalesce(sum(n) filter (where gold is not null), 0) / sum(n) as labelled_rate
    from weights
    group by all
)

select
    {{ panel }},
    system_a,
    system_b,
    group_id,
    n,
    judged,
    gold,
    is_seen,
    labelled_rate,
    -- Where a stratum has no label the panel's word stands in, and a system with many such battles gets no rating.
    coalesce(mean_gold, judged, 0.5) + if(weight > 0, weight * (gold - mean_gold), 0) as corrected,
    -- A few labels that all agree prove little, so each stratum gets the variance of one more, half won and half lost.
    if(weight > 1, weight * (weight - 1) * (pow(mean_gold - 0.5, 2) + 0.25) / (n_labels + 1), 0) as added_variance
from weights
inner join strata using ({{ panel }}, stratum)
