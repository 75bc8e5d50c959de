{# Keeps the pairs on which a column of models.csv is tested. The scope `pairwise` counts only if there is no `all`. #}
{% macro pairs_for_labels(pairs) %}
    select * from {{ pairs }}
    qualify scope != 'pairwise' or not bool_or(scope = 'all') over (partition by collection, task_class)
{% endmacro %}


{# Each pair of a panel's members, with its `pairwise` correlation where it has one. #}
{% macro member_pairs(members, pairs) %}
    select
        collection, task_class, panel, n_members, model_a, model_b,
        coalesce(n_questions, 0) as n_questions, phi, phi_residual
    from (select *, model as model_a from {{ members }})
    inner join (select collection, task_class, panel, model as model_b from {{ members }})
        using (collection, task_class, panel)
    left join (select * from {{ pairs }} where scope = 'pairwise') using (collection, task_class, model_a, model_b)
    where model_a < model_b
{% endmacro %}
