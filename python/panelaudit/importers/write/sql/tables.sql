-- One row per case: its grade as the warehouse gives it, and the grade of the string rules alone.
create table case_grades (number bigint, grade varchar, rule_grade varchar, golds varchar);

-- These are null where the value is, so that `concat` leaves the member out.
create macro json_member(name, value) as (', "' || name || '": ') || value;

create macro text_member(name, text) as json_member(name, to_json(text)::varchar);

create macro nullable_member(name, text) as json_member(name, coalesce(to_json(text)::varchar, 'null'));

-- One row per row of an audit's tables and criterion that it speaks of.
create table row_items (run integer, place bigint, criterion varchar, question bigint);
