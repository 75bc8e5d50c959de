-- One row per task class and sign that the string rules read it badly, or that a field is ignored.
{% set task = 'collection, task_class' %}

with untyped as (
    select
        {{ task }},
        golds[1] as gold,
        rules.gold_kind(gold) as kind
    from {{ ref('int_questions') }}
    where not is_choice and answer_type is null and scale is null and golds is not null
),

gold_kinds as (
    select
        {{ task }},
        count(*) as n_checked,
        {% for kind in ['number', 'math', 'exact'] %}
            count(*) filter (where kind = '{{ kind }}') as n_{{ kind }},
            min(gold) filter (where kind = '{{ kind }}') as a_{{ kind }},
        {% endfor %}
        rules.likely_type(n_checked, n_number, n_math, n_exact) as answer_type
    from untyped
    group by {{ task }}
),

grades as (
    select
        {{ task }},
        count(*) filter (where is_rule_graded) as n_rule_graded,
        count(*) filter (
            where not is_rule_graded and grade in ('correct', 'incorrect') and rule_grade in ('correct', 'incorrect')
        ) as n_checked,
        count(*) filter (
            where grade in ('correct', 'incorrect') and rule_grade in ('correct', 'incorrect') and grade != rule_grade
        ) as n_found
    from {{ ref('answer_grid') }}
    group by {{ task }}
),

issues as (
    select
        {{ task }},
        'untyped_golds' as issue,
        if(answer_type = 'math', n_math, n_exact) as n_found,
        n_checked,
        printf(
            '%,d of %,d golds look like %s, such as %s, but are compared as plain text. '
            || 'Import with --answer-type %s, or give the questions that `answer_type` and seal them again.',
            n_found, n_checked, if(answer_type = 'math', 'formulas', 'code'),
            left(if(answer_type = 'math', a_math, a_exact), 40), answer_type
        ) as message
    from gold_kinds
    where answer_type in ('math', 'exact')
    union all
    select
        {{ task }},
        'contradicted_grades' as issue,
        n_found,
        n_checked,
        printf(
            'The string rules contradict %,d of the %,d supplied grades that they can check (%s). Compare `grade` '
            || 'with `rule_grade` in answer_grid. If the rules misread, set --answer-type, or supply every grade.',
            n_found, n_checked, internal.percent(n_found / n_checked)
        ) as message
    from grades
    -- A smaller share matters where the rules' own grades count.
    where n_found >= 5 and (n_found >= 0.1 * n_checked or (n_rule_graded > 0 and wilson_low(n_found, n_checked) > 0.05))
    union all
    select
        {{ task }},
        'ignored_field' as issue,
        n_found,
        n_checked,
        message
    from {{ ref('int_ignored_fields') }}
)

select
    {{ task }},
    issues.issue,
    issues.n_found,
    issues.n_checked,
    issues.issue != 'ignored_field' and coalesce(grades.n_rule_graded, 0) > 0 as withholds_certificates,
    issues.message
from issues
left join grades using ({{ task }})
order by all
