{#
    One row per panel, member and question that every member gave a readable answer to, with the number of
    mates that agree under each coding. `status` is 'graded' for the panel's questions proper.
    Distinct keys are compared, not members, so a large panel stays cheap.
#}
{% macro panel_cells(members, grid) %}
    {%- set question = 'panel_key, question_id' %}
    with answers as not materialized (
        select collection, task_class, panel, panel_key, question_id, model, n_members, is_choice,
            grade, grader, answer_key, confidence, score_offset
        from {{ grid }} as grid
        inner join (select *, dense_rank() over (order by collection, panel)::integer as panel_key from {{ members }})
            using (collection, task_class, model)
        where grade not in ('error', 'unparsed')
    ),
    keys as materialized (
        select
            {{ question }}, is_choice, answer_key,
            count(*)::integer as n_holders,
            count(case when grade = 'correct' then 1 end)::integer as n_correct,
            count(case when grade = 'incorrect' then 1 end)::integer as n_incorrect,
            bool_or(grade = 'unlabelled') as has_unlabelled,
            bool_or(grade = 'unresolved') as has_unresolved,
            bit_xor(hash(model)) as holders
        from answers
        group by all
    ),
    totals as (
        select
            {{ question }}, sum(n_holders)::integer as n_answers, sum(n_correct)::integer as n_correct,
            bool_or(has_unlabelled) as has_unlabelled, bool_or(has_unresolved) as has_unresolved
        from keys
        group by all
    ),
    {{ _alike_keys('alike', 'keys', question) }}
    select
        collection, task_class, panel, question_id, model, n_members, grade, grader, answer_key, confidence,
        score_offset, grade = 'correct' as is_correct,
        case
            when totals.has_unlabelled then 'unlabelled' when totals.has_unresolved then 'unresolved' else 'graded'
        end as status,
        -- Under the protocol, right answers agree whatever their words, wrong ones agree if they are the same, and
        -- refusals never agree. The protocol's upper bound also counts wrong answers that may be the same.
        {%- for coding, n_alike in [('protocol', 'n_same_incorrect'), ('protocol_upper', 'n_near_incorrect')] %}
            case
                when grade = 'correct' then totals.n_correct - 1
                when grade = 'incorrect' and answer_key is not null then keys.n_incorrect - 1 + coalesce({{ n_alike }}, 0)
                else 0
            end as n_mates_{{ coding }},
        {%- endfor %}
        case when answer_key is null then 0 else keys.n_holders - 1 + coalesce(n_same, 0) end as n_mates_label_free,
        -- Graders may grade the same key differently. The key is right if most members who gave it were graded right.
        2 * keys.n_correct > keys.n_holders as is_key_right,
        -- Two members have the same signature exactly when the same models agree with them.
        case when answer_key is null then hash(model) else xor(keys.holders, coalesce(same_holders, 0)) end as group_signature
    from answers
    -- Every answer has a key row and a totals row, so these joins drop nothing. They are left joins because DuckDB may
    -- run an inner join on the whole grid, before the join that keeps only the members.
    left join (select * rename (panel_key as in_panel, question_id as in_question, answer_key as key) from keys) as keys
        on panel_key = in_panel and question_id = in_question and answer_key is not distinct from keys.key
    left join alike using ({{ question }}, answer_key)
    left join totals using ({{ question }})
    where coalesce(totals.n_answers, 0) = n_members
{% endmacro %}


{#
    Defines the CTE `name`. For each open-form row of `keys`, it counts the members who gave a different key that is the
    same answer, or that may be.
#}
{% macro _alike_keys(name, keys, question) %}
    pairs as materialized (
        select {{ question }}, one.answer_key as first_key, other.answer_key as second_key
        from {{ keys }} as one
        inner join {{ keys }} as other using ({{ question }})
        where not one.is_choice and not other.is_choice and one.answer_key < other.answer_key
    ),
    -- The string rules are the costly step, so they see each pair of keys once. Inlined, they would see every row.
    key_pairs as materialized (select distinct first_key, second_key from pairs),
    related as (
        select
            {{ question }}, relation = 'same' as is_same,
            unnest([first_key, second_key]) as own_key, unnest([second_key, first_key]) as answer_key
        from pairs
        inner join ({{ related_keys('key_pairs') }}) using (first_key, second_key)
        where relation != 'different'
    ),
    {{ name }} as (
        select
            {{ question }}, own_key as answer_key,
            sum(n_holders) filter (where is_same)::integer as n_same,
            sum(n_incorrect) filter (where is_same)::integer as n_same_incorrect,
            sum(n_incorrect)::integer as n_near_incorrect,
            bit_xor(holders) filter (where is_same) as same_holders
        from related
        inner join {{ keys }} using ({{ question }}, answer_key)
        group by all
    )
{% endmacro %}


{# One row per panel and question of `cells`: its counts under each coding, and the panel's vote. #}
{% macro panel_questions(cells) %}
    with counted as (
        select
            collection, task_class, panel, question_id, n_members, status,
            count(*) filter (where is_correct)::integer as n_correct,
            {%- for coding in codings() %}
                count(*) filter (where n_mates_{{ coding }} > 0)::integer as n_replicated_{{ coding }},
                count(*) filter (where n_mates_{{ coding }} > 0 and is_correct)::integer as k_replicated_{{ coding }},
            {%- endfor %}
            min(n_mates_protocol) = n_members - 1 as is_unanimous,
            min(n_mates_protocol_upper) = n_members - 1 as is_unanimous_upper,
            case when count(confidence) = n_members then min(confidence) end as min_confidence,
            avg(confidence::decimal(18, 9)) as mean_confidence,
            max(n_mates_label_free) + 1 as largest_group,
            -- The highest and the lowest signature among the largest groups differ where there are two of them.
            max((n_mates_label_free, group_signature))[2] != min((-n_mates_label_free, group_signature))[2] as is_tie,
            -- A hash breaks ties among the answers with most votes, so that model names and grades play no part. A
            -- refusal comes last.
            min({
                'fewer_mates': -n_mates_label_free,
                'lot': md5(question_id || answer_key),
                'answer_key': answer_key,
                'is_right': is_key_right
            }) as leader
        from {{ cells }}
        group by collection, task_class, panel, question_id, n_members, status
    ),
    medians as (
        {{ _median_votes(cells) }}
    )
    select
        counted.* exclude (largest_group, is_tie, leader),
        -- A lone judge's refusal has no vote, which keeps it apart from the verdicts that could be accepted.
        coalesce(
            medians.votes,
            case when is_tie then 1 when n_members = 1 and leader.answer_key is null then 0 else largest_group end
        ) as votes,
        coalesce(medians.answer_key, leader.answer_key) as answer_key,
        coalesce(medians.is_right, leader.is_right) as is_right
    from counted
    left join medians using (collection, task_class, panel, question_id)
{% endmacro %}


{# Whether a row with `votes` has an answer that could be accepted: two members give it, or the only one. #}
{% macro has_answer(row) -%}
    ({{ row }}.votes >= least(2, {{ row }}.n_members))
{%- endmacro %}


{# The vote on a scale: the median, backed by the most members that fit in one window as wide as the tolerance. #}
{% macro _median_votes(cells) %}
    select
        collection, task_class, panel, question_id,
        list_max(list_transform(scores, lambda lowest: len(list_filter(
            scores, lambda score: score >= lowest and rules.is_near(score - lowest, tolerance)
        ))))::integer as votes,
        rules.score_key(median_score, tolerance) as answer_key,
        -- If a member gave the median score, the panel takes that member's grade, which may come from a review.
        coalesce(are_right[list_position(scores, median_score)], rules.is_near(median_offset, tolerance), false) as is_right
    from (
        select
            collection, task_class, panel, question_id,
            min(rules.tolerance_of(answer_key)) as tolerance,
            list(rules.score_of(answer_key)) as scores,
            list(is_key_right) as are_right,
            median(rules.score_of(answer_key)) as median_score,
            median(score_offset::double) as median_offset
        from {{ cells }}
        where rules.is_score(answer_key)
        group by collection, task_class, panel, question_id
    )
{% endmacro %}
