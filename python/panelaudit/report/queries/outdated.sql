select collection, task_class, list_contains($moved_on::varchar[], collection) as has_moved_on
from shown_tasks
where has_moved_on or collection in (select collection from collection_builds where is_outdated)
order by all
