{#
    One row per panel, member and question that every member gave a readable answer to, with the number of
    mates that agree under each coding. `status` is 'graded' for the panel's questions proper.
    Members are compared with the distinct answers, not with each other, so a large panel stays cheap.
#}
{% macro panel_cells(members, grid) %}
    with answers as not materialized (
        select collection, task_class, panel, question_id, model, n_members, is_choice,
            grade, grader, answer_key, confidence, score_offset
        from {{ grid }} as grid
        inner join {{ members }} as members using (collection, task_class, model)
        where grade not in ('error', 'unparsed')
    ),
    stances as (
        select
            collection, panel, question_id, is_choice, grade, answer_key,
            count(*)::integer as n_holders, bit_xor(hash(model)) as holders
        from answers
        group by all
    ),
    -- The string rules are the costly step, so they see each pair of keys once. Inlined, they would see every row.
    key_pairs as materialized (
        select distinct one.answer_key as first_key, other.answer_key as second_key
        from stances as one
        inner join stances as other using (collection, panel, question_id)
        where not one.is_choice and not other.is_choice and one.answer_key < other.answer_key
    ),
    related_keys as (
        {{ related_keys('key_pairs') }}
    ),
    compared as (
        select
            answers.*,
            stances.grade as their_grade,
            stances.n_holders,
            stances.holders,
            (answers.answer_key is not distinct from stances.answer_key) as has_equal_key,
            stances.n_holders - (answers.grade = stances.grade and has_equal_key)::integer as n_mates,
            case when answers.answer_key = stances.answer_key then 'same' else coalesce(related_keys.relation, 'different') end as relation
        from answers
        -- Every answer has its stance. An inner join may be planned before the members', on the whole grid.
        left join stances using (collection, panel, question_id)
        left join related_keys
            on least(answers.answer_key, stances.answer_key) = first_key
            and greatest(answers.answer_key, stances.answer_key) = second_key
    )
    select
        collection, task_class, panel, question_id, model, n_members, grade, grader, answer_key, confidence,
        score_offset, grade = 'correct' as is_correct,
        case
            when bool_or(their_grade = 'unlabelled') then 'unlabelled'
            when bool_or(their_grade = 'unresolved') then 'unresolved'
            else 'graded'
        end as status,
        {%- for coding in codings() %}
            sum(case when {{ agree(coding, 'grade', 'their_grade', 'relation') }} then n_mates else 0 end)::integer
                as n_mates_{{ coding }},
        {%- endfor %}
        -- Graders may differ on one and the same key. It is right if most of its holders are.
        sum(case when not has_equal_key then 0 when their_grade = 'correct' then n_holders else -n_holders end) > 0 as is_key_right,
        -- Equal for two members exactly when the same models agree with each.
        coalesce(bit_xor(case when relation = 'same' then holders end), hash(model)) as group_signature
    from compared
    group by collection, task_class, panel, question_id, model, n_members, grade, grader, answer_key, confidence,
        score_offset
    having sum(n_holders) = n_members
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
            max(n_mates_label_free) + 1 as largest_group,
            -- The highest and the lowest signature among the largest groups differ where there are two of them.
            max((n_mates_label_free, group_signature))[2] != min((-n_mates_label_free, group_signature))[2] as is_tie,
            -- The best-backed answers draw lots, in which neither names nor grades count. A refusal comes last.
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
        coalesce(medians.votes, case when is_tie then 1 else largest_group end) as votes,
        coalesce(medians.answer_key, leader.answer_key) as answer_key,
        coalesce(medians.is_right, leader.is_right) as is_right
    from counted
    left join medians using (collection, task_class, panel, question_id)
{% endmacro %}


{# The vote on a scale: the median, backed by the most members that fit in one window as wide as the tolerance. #}
{% macro _median_votes(cells) %}
    select
        collection, task_class, panel, question_id,
        list_max(list_transform(scores, lambda lowest: len(list_filter(
            scores, lambda score: score >= lowest and rules.is_near(score - lowest, tolerance)
        ))))::integer as votes,
        rules.score_key(median_score, tolerance) as answer_key,
        -- A member's grade may come from a review, and then holds for the panel that gives that score.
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
