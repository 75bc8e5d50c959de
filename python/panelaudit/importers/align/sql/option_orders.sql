-- One row per answer whose model saw the options in another order than the collection has.
select position, option_order from read_answers inner join question_keys using (key)
where option_order is not null
