-- One row per set of models that give the same text to the same questions, where those are too many for chance.
with fingerprints as (
    select model, count(*) as n, sum(hash(question, lower(text))) as fingerprint
    from answers
    where text is not null
    group by model
)

select list(name order by name) as names, n
from fingerprints
inner join models using (model)
where n >= 20
group by n, fingerprint
having count(*) > 1
order by names
