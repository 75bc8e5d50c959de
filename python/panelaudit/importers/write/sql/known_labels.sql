-- One row per named option and per end of a scale, in any task class.
select unnest(options::json::varchar[]) as label from kinds
union
select printf('%.15g', unnest(scale::json::double[])) from kinds
order by label
