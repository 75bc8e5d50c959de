-- One row per panel or pool, coding, ranking and quintile: how much likelier a replicated answer is to be right.
select * from {{ ref('int_lift') }}
where ranking != 'pooled'
order by collection, task_class, panel, coding, ranking, quintile
