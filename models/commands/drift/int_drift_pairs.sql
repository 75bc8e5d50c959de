-- One row per pair of models whose agreement is tested: panels' mates, and all pairs where there are few.
{% set max_all_pairs, max_pairs = 500, 2000 %}

with mates as (
    select distinct
        a.task_class,
        a.model as model_a,
        b.model as model_b
    from {{ source('baseline', 'panel_members') }} as a
    inner join
        {{ source('baseline', 'panel_members') }} as b
        on a.task_class = b.task_class and a.panel = b.panel and a.model < b.model
),

all_pairs as (
    select
        a.task_class,
        a.model as model_a,
        b.model as model_b
    from {{ source('baseline', 'model_summary') }} as a
    inner join {{ source('baseline', 'model_summary') }} as b on a.task_class = b.task_class and a.model < b.model
    qualify count(*) over (partition by a.task_class) <= {{ max_all_pairs }}
),

pairs as (
    select * from mates
    union
    select * from all_pairs
)

select * from pairs
qualify row_number() over (partition by task_class order by md5(model_a || model_b), model_a) <= {{ max_pairs }}
