-- One row, which says which ways of matching questions the present run needs.
select
    exists (from questions) as has_earlier,
    count(record) > 0 as has_positions,
    count(record) < count(*) and (exists (from questions) or count(distinct hash(id)) < count(*)) as may_share_ids
from statements
