{# One row per panel and difficulty ranking that is available for it. #}
{% macro panel_rankings(members, summaries, questions) %}
    with graded_models as (
        select collection, task_class, model from {{ summaries }} where n_graded > 0
    ),
    panels as (
        select collection, task_class, panel, count(graded_models.model) as n_inside
        from {{ with_mates(members) }}
        left join graded_models using (collection, task_class, model)
        group by all
    )
    select collection, task_class, panel, 'population' as ranking
    from panels
    union all
    select collection, task_class, panel, 'leave_panel_out'
    from panels
    inner join (select collection, task_class, count(*) as n_models from graded_models group by all)
        using (collection, task_class)
    where n_models - n_inside >= 2
    union all
    select collection, task_class, panel, 'supplied'
    from panels
    semi join ({{ _tasks_with_difficulty(questions) }}) using (collection, task_class)
{% endmacro %}


{% macro _tasks_with_difficulty(questions) %}
    select collection, task_class from {{ questions }}
    where not is_left_out
    group by all
    having count(difficulty) = count(*)
{% endmacro %}


{# One row per ranking and question that has a score in it; for leave_panel_out, per panel too. #}
{% macro question_difficulty(members, rankings, questions, grid) %}
    with inside as (
        select collection, panel, question_id, count(*) as n_graded, count(*) filter (where is_correct) as n_correct
        from {{ grid }} as grid
        inner join {{ members }} as members using (collection, task_class, model)
        where is_correct is not null
        group by all
    ),
    scores as (
        select collection, task_class, 'population' as ranking, null as panel, question_id, n_correct / n_graded as score
        from {{ questions }}
        where is_ranked
        union all
        select
            collection, task_class, ranking, panel, question_id,
            (questions.n_correct - coalesce(inside.n_correct, 0))
                / nullif(questions.n_graded - coalesce(inside.n_graded, 0), 0)
        from {{ questions }} as questions
        inner join {{ rankings }} as rankings using (collection, task_class)
        left join inside using (collection, panel, question_id)
        where is_ranked and ranking = 'leave_panel_out'
        union all
        select collection, task_class, 'supplied', null, question_id, 0 - difficulty
        from {{ questions }}
        semi join ({{ _tasks_with_difficulty(questions) }}) using (collection, task_class)
        where not is_left_out
    )
    select
        *,
        ntile(5) over (partition by collection, task_class, ranking, panel order by score, md5(question_id))::integer
            as quintile
    from scores
    where score is not null
{% endmacro %}


{#
    Lists each panel's rankings under its own name, and again under its pool's name if every panel in the pool has that
    ranking.
#}
{% macro ranked_groups(members, rankings) %}
    select collection, task_class, panel, reported_as, is_pool, ranking
    from (
        select *, count(*) over (partition by collection, task_class, reported_as) as n_panels
        from ({{ panel_groups(members) }})
    )
    inner join {{ rankings }} using (collection, task_class, panel)
    qualify count(*) over (partition by collection, task_class, reported_as, ranking) = n_panels
{% endmacro %}


{# The panels' questions, each with its score and quintile under every ranking side by side. #}
{% macro ranked_questions(panel_questions, difficulty, questions) %}
    select
        panel_questions.*,
        questions.n_correct >= 2 as has_two_correct,
        {%- for ranking in rankings() %}
            {{ ranking }}.score as {{ ranking }}_score,
            {{ ranking }}.quintile as {{ ranking }}_quintile,
        {%- endfor %}
    from {{ panel_questions }} as panel_questions
    inner join {{ questions }} as questions using (collection, question_id)
    {%- for ranking in rankings() %}
        {%- set key = 'collection, question_id' ~ (', panel' if ranking == 'leave_panel_out' else '') %}
        left join (select {{ key }}, score, quintile from {{ difficulty }} where ranking = '{{ ranking }}')
            as {{ ranking }} using ({{ key }})
    {%- endfor %}
{% endmacro %}


{% macro rankings() %}
    {{ return(['population', 'leave_panel_out', 'supplied']) }}
{% endmacro %}


{#
    Repeats each graded row of `ranked` for every ladder that it is on, adding `reported_as`, `is_pool`, `ranking`,
    `score` and `quintile`. With pooled=true, each row also appears under the ranking 'pooled', in quintile 0.
#}
{% macro stratified(ranked, groups, pooled=false) %}
    {%- for ranking in rankings() + (['pooled'] if pooled else []) %}
        select
            ranked.*, groups.reported_as, groups.is_pool, '{{ ranking }}' as ranking,
            {{ 'null' if ranking == 'pooled' else ranking ~ '_score' }} as score,
            {{ '0' if ranking == 'pooled' else ranking ~ '_quintile' }} as quintile
        from {{ ranked }} as ranked
        inner join {{ groups }} as groups using (collection, task_class, panel)
        where ranked.status = 'graded'
            and groups.ranking = '{{ "population" if ranking == "pooled" else ranking }}'
            {{ 'and ' ~ ranking ~ '_quintile is not null' if ranking != 'pooled' }}
        {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}
