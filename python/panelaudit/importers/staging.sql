-- The scratch tables of one import. A run is a file; those of the collection that is added to are 0 and below.
-- `number` and `position` rise through the whole import, with gaps. A text that was not stated is ''.

-- What the present run says of its questions. Each statement becomes a question, or is linked to an earlier one.
create table statements (
    number bigint,
    line bigint,
    n_rows bigint,  -- that say the same
    last_number bigint,  -- of the last of these, if there are several
    task varchar,
    id varchar,
    text varchar,
    options varchar,  -- a JSON list
    n_options integer,
    task_class varchar,
    category varchar,
    difficulty double,
    twin_id varchar,
    group_id varchar,
    system varchar,
    answer_type varchar,
    tolerance double,
    scale varchar,  -- a JSON list
    gold varchar,  -- a JSON list, as it was stated
    gold_cell varchar,
    metadata varchar,  -- a JSON object
    record varchar,  -- digests: of the dataset's record, of the text and options, and of the gold
    content varchar,
    gold_key varchar,
    tool varchar,
    question_id varchar,  -- these two are of stored questions: the id, and the row as JSON
    stored varchar
);

-- `last_run` is the last in which it was found by its content.
create table questions as select *, 0 as run, 0 as last_run from statements;

-- A question's gold, where a later statement has it otherwise than the first.
create table other_golds (question bigint, gold varchar, run integer, line bigint, number bigint);

create table models (model smallint, name varchar);

-- Until its run is aligned, a row's `question` is the number of its statement.
create table run_answers (
    position bigint,
    question bigint,
    line bigint,
    model smallint,
    text varchar,
    grade varchar,
    grader varchar,
    is_error boolean,
    confidence double,
    answer_key varchar,
    reply varchar,
    is_bare boolean,  -- its file stated no options
    is_swapped boolean,
    metadata varchar
);

-- `option_order`: where its file had the options shuffled, the place here of each option there.
create table answers as select *, 0 as run, null::varchar as option_order from run_answers;

create table run_ratings (position bigint, question bigint, line bigint, rater varchar, text varchar);

create table ratings as select *, 0 as run from run_ratings;

create macro json_text(text) as to_json(text)::varchar;

-- Null where the value is, so that `concat` leaves it out.
create macro json_member(name, value) as (', "' || name || '": ') || value;

create macro text_member(name, text) as
case when text != '' then json_member(name, json_text(text)) end;

-- An order that takes rows from all over a file, and is the same each time.
create macro scattered(place) as place * 7919 % 10007;
