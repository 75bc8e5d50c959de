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

-- A review of only the disputed labels moves them towards the judges, so the first labels stand after one.
battles as (
    select
        {{ panel }},
        questions.system_a,
        questions.system_b,
        questions.group_id,
        hash(labels.stratum) as stratum,
        case when labels.has_answer then labels.answer when not labels.has_answer then 'tie' end as said,
        if(reviews.gold_review = 'one_sided', questions.first_golds, questions.golds)[1] as gold_key,
        {{ option_name('gold_key', 'questions.options') }} as gold_label,
        case when gold_key is not null then coalesce(labels.layer, 'own') end as layer,
        coalesce(labels.layer != 'sampled' or labels.outcome is not null, true) as is_checked,
        -- The weights depend only on whether there is one.
        case when gold_key is not null and is_checked then 0 end as outcome,
        count(*) as n
    from {{ ref('int_questions') }} as questions
    inner join panels using ({{ task }})
    left join {{ ref('int_panel_labels') }} as labels using ({{ panel }}, question_id)
    left join {{ ref('int_gold_reviews') }} as reviews using ({{ task }})
    where
        questions.system_a != questions.system_b and not questions.is_disputed
        and (not questions.is_left_out or reviews.gold_review = 'one_sided')
    group by all
),

cells as (
    select
        battles.*,
        by_panel.share_of_a as judged,
        by_label.share_of_a as gold
    from battles
    {% for name, column in [('by_panel', 'said'), ('by_label', 'gold_label')] %}
        left join sides as {{ name }}
            on
                battles.collection = {{ name }}.collection and battles.task_class = {{ name }}.task_class
                and battles.{{ column }} = {{ name }}.label
    {% endfor %}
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
    -- A stratum whose few labels all agree is not certain, so it gets the spread of one more, half won and half lost.
    if(weight > 1, weight * (weight - 1) * (pow(mean_gold - 0.5, 2) + 0.25) / (n_labels + 1), 0) as added_variance
from weights
inner join strata using ({{ panel }}, stratum)
