-- A stored macro: the ladder of any panel, declared or not, without the bootstrap.
{% set grid, questions, summaries = public('answer_grid'), public('questions'), public('model_summary') %}

with members as ({{ members_named(summaries) }}),

cells as ({{ panel_cells('members', grid) }}),

counted as ({{ panel_questions('cells') }}),

rankings as ({{ panel_rankings('members', summaries, questions) }}),

ladders as ({{ ranked_groups('members', 'rankings') }}),

difficulty as ({{ question_difficulty('members', 'rankings', questions, grid) }}),

ranked as ({{ ranked_questions('counted', 'difficulty', questions) }}),

patterns as ({{ lift_patterns('ranked', 'ladders') }}),

ladder as ({{ lift_counts('patterns', 'ladders') }})

select * from ladder
where ranking != 'pooled'
order by collection, task_class, coding, ranking, quintile
