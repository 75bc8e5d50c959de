-- One row per sampled gold of each open-form task class.
-- A cell that lists several texts counts as one literal value if the models also answer with lists.
select
    task_class,
    case
        when gold is null or gold_cell is not null and question in (select question from answers where text like '%[%]%')
            then gold_cell
        else gold ->> 0
    end as gold
from (select *, row_number() over (order by question) as place from asked)
inner join formed_kinds using (kind)
where n_options is null and scale is null and answer_type is null and coalesce(gold, gold_cell) is not null
qualify row_number() over (partition by task_class order by scattered(place), place) <= $most
