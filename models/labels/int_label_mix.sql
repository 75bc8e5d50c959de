-- One row per panel with unlabelled questions: how its labelled questions differ from the rest, by Pearson's χ².
{% set panel = 'collection, task_class, panel' %}

with partly_labelled as (
    select distinct {{ panel }} from {{ ref('int_panel_questions') }}
    where status = 'unlabelled'
),

counted as (
    select
        asked.collection,
        asked.task_class,
        asked.panel,
        asked.votes,
        bands.band,
        bands.votes_from,
        {{ answer_class('asked.answer_key', 'questions') }} as answer,
        questions.category,
        questions.system,
        parts.confidence_third,
        parts.sheet_tenth,
        questions.group_id,
        count(*) as n_questions,
        count(*) filter (where asked.status != 'unlabelled' or questions.is_disputed) as n_labelled
    from {{ ref('int_panel_questions') }} as asked
    left join {{ ref('int_item_parts') }} as parts using (collection, task_class, panel, question_id)
    inner join {{ ref('int_questions') }} as questions using (collection, task_class, question_id)
    semi join partly_labelled using (collection, task_class, panel)
    inner join {{ ref('int_vote_bands') }} as bands on {{ is_in_band('asked', 'bands') }}
    group by all
),

rated as (
    select
        *,
        sum(n_labelled) over same_stratum / sum(n_questions) over same_stratum as stratum_rate
    from counted
    window same_stratum as (partition by {{ panel }}, band, answer)
),

-- Exact votes are compared within each band.
by_facet as (
    select
        {{ panel }},
        group_id,
        n_questions,
        n_labelled,
        stratum_rate,
        unnest(['votes', 'answer', 'category', 'system', 'confidence', 'position', 'exact votes']) as facet,
        if(facet = 'exact votes', votes_from, 0) as block,
        unnest([
            votes_from::varchar, answer, category, system, confidence_third::varchar, sheet_tenth::varchar,
            votes::varchar
        ]) as value
    from rated
),

by_value as (
    select
        {{ panel }},
        facet,
        block,
        sum(n_questions) as n_all,
        sum(n_labelled) as n_found,
        sum(n_questions * stratum_rate) as n_by_strata,
        sum(n_questions * internal.share_variance(stratum_rate)) as variance_by_strata,
        sum(n_found) over same_block / sum(n_all) over same_block as labelled_rate
    from by_facet
    group by {{ panel }}, facet, block, value
    window same_block as (partition by {{ panel }}, facet, block)
),

-- A stratum that is labelled in full, or not at all, does not show whether people took whole groups.
by_group as (
    select
        {{ panel }},
        facet,
        group_id,
        sum(n_questions) as n_all,
        sum(n_labelled) as n_found,
        group_id is not null and n_all > 1 as has_mates,
        sum(n_found) over same_value / sum(n_all) over same_value as labelled_rate
    from by_facet
    where stratum_rate > 0 and stratum_rate < 1
    group by {{ panel }}, facet, block, value, group_id
    window same_value as (partition by {{ panel }}, facet, block, value)
),

-- If people labelled whole groups, each group counts as one choice. If they drew items one by one, each item does.
-- `togetherness` is the correlation of being labelled within a group: 1 in the first case, and 0 in the second.
choices as (
    select
        {{ panel }},
        facet,
        1 - coalesce(
            fsum(n_found * (n_all - n_found) / (n_all - 1))
            filter (where has_mates)
            / nullif(fsum(n_all * internal.share_variance(labelled_rate)) filter (where has_mates), 0),
            0
        ) as togetherness,
        1 + greatest(togetherness, 0) * sum(if(has_mates, n_all * (n_all - 1), 0)) / sum(n_all) as items_per_choice
    from by_group
    group by {{ panel }}, facet
),

statistics as (
    select
        {{ panel }},
        facet,
        coalesce(any_value(choices.items_per_choice), 1) as overcount,
        sum(pow(n_found - n_all * labelled_rate, 2) / (n_all * labelled_rate * (1 - labelled_rate))) / overcount
            as chi2,
        -- A mix that only follows the votes and answers is no reason to split the strata further.
        sum(pow(n_found - n_by_strata, 2) / nullif(variance_by_strata, 0)) / overcount as chi2_by_strata,
        count(*) - count(distinct block) as df
    from by_value
    left join choices using ({{ panel }}, facet)
    where labelled_rate > 0 and labelled_rate < 1
    group by {{ panel }}, facet
),

-- An extra stratum costs little, so `joins_strata` tests each facet at 1%. `is_unlike` is reported to readers, so it
-- shares the 1% among all the panels and facets of a task class.
tested as (
    select
        *,
        0.01 / count(*) filter (where df > 0) over (partition by collection, task_class) as tail,
        if(facet = 'exact votes', chi2, chi2_by_strata)
        > internal.chi2_quantile(0.01, internal.z_quantile(0.01), df) as joins_strata,
        chi2 > internal.chi2_quantile(tail, internal.z_quantile(tail), df) as is_unlike
    from statistics
)

select
    {{ panel }},
    list_sort(list(facet) filter (where joins_strata)) as strata_by,
    list_sort(list(distinct replace(facet, 'exact ', '')) filter (where is_unlike)) as labels_differ_in
from tested
group by all
