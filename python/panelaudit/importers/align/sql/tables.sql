-- A run is a file. `number` and `position` rise through the whole import, with gaps. What is unstated is null.

-- No rows: the columns of what a run says of a question.
create table statement_columns (
    number bigint,
    run integer,
    line bigint,
    tool varchar,
    task varchar,
    id varchar,
    text varchar,
    output varchar,
    output_a varchar,
    output_b varchar,
    reference varchar,
    options varchar,  -- a JSON list
    n_options integer,
    task_class varchar,
    category varchar,
    difficulty double,
    twin_id varchar,
    group_id varchar,
    system varchar,
    system_a varchar,
    system_b varchar,
    answer_type varchar,
    tolerance double,
    scale varchar,  -- a JSON list
    gold varchar,  -- a JSON list, as it was stated
    gold_cell varchar,
    metadata varchar,  -- a JSON object
    record varchar,  -- These three are digests: of the dataset's record, of the text and options, and of the gold.
    content varchar,
    gold_key varchar,
    question_id varchar,  -- the id in the collection, where that is settled already
    stored varchar  -- the collection's own row, as JSON
);

-- The tables from here to `option_orders` have their own writers, but may be read before any row comes.
create table first_statements as from statement_columns;

create table additions as select * exclude (run, line, tool, id, gold, question_id, stored) from statement_columns;

create table run_statements as select 0 as key, 0::bigint as n_rows, 0::bigint as last_number limit 0;

create table read_statements (key bigint);

create table question_keys (key bigint);

create table links (number bigint, question bigint);

create table other_golds (question bigint, gold varchar, run integer, line bigint, number bigint);

create table stated_answers (
    position bigint,
    question bigint,
    run integer,
    line bigint,
    model smallint,
    text varchar,
    grade varchar,
    grader varchar,
    is_error boolean,
    confidence double,
    answer_key varchar,
    reply varchar,
    explanation struct(start bigint, n_bytes bigint, n_characters bigint),  -- The text is in a file: see explanations.py.
    has_options boolean,  -- The answer's own file stated the question's options.
    is_swapped boolean,
    metadata varchar
);

create table stated_ratings (position bigint, question bigint, run integer, line bigint, rater varchar, text varchar);

create table option_orders (position bigint, option_order varchar);

-- One row per model.
create table models (model smallint, name varchar);

-- One row per statement of the present run whose id comes both with a task and without, and is known already.
create table mixed_links (number bigint, question bigint);

-- One row per statement that found an earlier question by its content.
create table claims (number bigint, question bigint, run integer);

-- One row per question whose content has just been digested.
create table contents (number bigint, content varchar);

-- One row per statement of the present run that has its question's options in another order.
create table shuffles (
    number bigint,
    option_order varchar,  -- a JSON list: for each of its options, the place in the question's own order
    gold varchar
);

-- One row per answer that gives way to another of the same model.
create table dropped_answers (position bigint);

-- One row per question and rater with ratings that differ: the one that is kept, and one to be compared with it.
create table chosen_ratings (kept bigint, again bigint);
