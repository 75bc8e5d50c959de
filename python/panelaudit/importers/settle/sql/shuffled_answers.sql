-- One row per distinct answer to a kind of question whose options were shuffled.
select kind, option_order, text, answer_key, options, count(*) as n
from option_orders
inner join answers using (position)
inner join asked using (question)
inner join kinds using (kind)
group by all
