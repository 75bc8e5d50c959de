-- One row: which ways of finding its questions the present run needs.
select
    exists (from questions) as has_earlier,
    count(record) > 0 as has_positions,
    count(record) < count(*) and (exists (from questions) or count(distinct hash(id)) < count(*)) as may_share_ids
from statements
