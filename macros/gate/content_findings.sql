{# Faults between questions, or between a question and a review: collection, file, position, rule, message. #}
{% macro question_findings(questions, reviews, manifests) %}
    select collection, file, position, 'gold_not_an_option' as rule,
        format('the gold "{}" is none of the {} options of question "{}"', gold, n_options, question_id) as message
    from (
        select collection, file, {{ position() }} as position, question_id, options, n_options, unnest(golds) as gold
        from {{ questions }}
        union all
        select collection, reviews.file, {{ position('reviews') }}, question_id, options, n_options, unnest(reviews.golds)
        from {{ reviews }} as reviews
        inner join {{ questions }} as questions using (collection, question_id)
    )
    where n_options is not null and rules.gold_option(gold, options, n_options) is null

    union all

    select collection, questions.file, {{ position('questions') }}, 'over_limit',
        format('the question has {} options; the limit is {}', n_options, max_options)
    from {{ questions }} as questions
    inner join {{ manifests }} as manifests using (collection)
    where manifests.is_sound and n_options > max_options

    union all

    select collection, arg_min(file, position), min(position), 'mixed_task_class',
        format('task class "{}" has both choice and open-form questions; give each kind its own', task_class)
    from (
        select collection, file, task_class, {{ position() }} as position, n_options is null as is_open,
            first_value(n_options is null) over (partition by collection, task_class order by {{ position() }}) as opens_open
        from {{ questions }}
        where task_class is not null and unreadable_options is null and unreadable_n_options is null
    )
    where is_open != opens_open
    group by collection, task_class
{% endmacro %}


{# Finds ratings that are off their question's scale, or are none of its options. #}
{% macro rating_findings(ratings, questions, scales) %}
    select collection, ratings.file, {{ position('ratings') }}, 'invalid_rating',
        format('the rating "{}" of question "{}" is ', left(rating, 80), question_id) || coalesce(
            printf('no score from %g to %g', scales.scale[1], scales.scale[2]), format('none of its {} options', n_options)
        )
    from {{ ratings }} as ratings
    inner join {{ questions }} as questions using (collection, question_id)
    left join {{ scales }} as scales using (collection, task_class)
    where rating is not null and case
        when scales.scale is not null then rules.given_score(rating, scales.scale) is null
        else n_options is not null and rules.gold_option(rating, options, n_options) is null
    end
{% endmacro %}


{# Faults of models.csv and panels.csv: collection, file, line, rule, message. #}
{% macro csv_findings(csv_rows, models, whole) %}
    select collection, file, line, finding.rule, finding.message
    from (
        select collection, file, line, unnest([
            {{ finding('missing_field', 'model is null', "'`model` is missing'") }},
            {{ finding('missing_field', "kind = 'panels' and panel is null", "'`panel` is missing'") }},
            {{ finding(
                'duplicate_key',
                "model is not null and row_number() over (partition by collection, kind, panel_name, model order by line) > 1",
                "format('model \"{}\" is already {}', model, coalesce('in panel \"' || panel_name || '\"', 'listed'))"
            ) }},
            {{ finding(
                'member_without_answers', 'panel_name is not null and has_no_answers',
                "format('model \"{}\" of panel \"{}\" has no answers', model, panel)"
            ) }},
            {{ finding(
                'panel_in_two_pools', 'panel_name is not null and pool != min(pool) over same_panel',
                "format('panel \"{}\" is in two pools, \"{}\" and \"{}\"', panel, min(pool) over same_panel, pool)"
            ) }},
            {{ finding(
                'pool_named_like_panel', 'panel_name is not null and is_pool_a_panel',
                "format('\"{}\" names both a pool and a panel; rename one', pool)"
            ) }}
        ]) as finding
        from (
            select
                *,
                case when kind = 'panels' then panel end as panel_name,
                model is not null and collection in (select collection from {{ whole }}) and not exists (
                    select 1 from {{ models }} as models
                    where models.collection = listed.collection and models.model = listed.model
                ) as has_no_answers,
                exists (
                    select 1 from {{ csv_rows }} as other
                    where other.collection = listed.collection and other.kind = 'panels' and other.panel = listed.pool
                ) as is_pool_a_panel
            from {{ csv_rows }} as listed
        )
        window same_panel as (partition by collection, panel_name)
    )
    where finding is not null
{% endmacro %}


{# Names that differ only in the spaces around them are almost surely one model, and would be counted as two. #}
{% macro model_name_findings(models) %}
    select collection, file, position, 'ambiguous_model',
        format('the models "{}" and "{}" differ only in spaces; write the name one way', first_name, model)
    from (
        select *, first_value(model) over (partition by collection, trim(model) order by position) as first_name
        from {{ models }}
    )
    where model != first_name
{% endmacro %}
