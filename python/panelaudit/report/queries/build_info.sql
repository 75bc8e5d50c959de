select * from build_info
where collection is null or collection in (select collection from shown_tasks)
order by all
