-- One row per task class whose answers come from a small set of labels.
create table class_labels (
    task_class varchar,
    options varchar,  -- a JSON list; null where the labels are bare letters
    n_options integer,
    reads_scores boolean
);

-- One row per kind whose gold had to be read against its options, its scale or another statement of it.
create table settled_golds (kind bigint, gold varchar);

-- One row per open-form task class whose answer type is known.
create table class_types (task_class varchar, answer_type varchar, is_stored boolean);

-- One row per short text that is more than a label.
create table short_replies (text varchar);

-- One row per beginning of an answer that is a score.
create table scores (beginning varchar, score double);

-- One row per task class whose scores came without a scale.
create table guessed_scales (task_class varchar, guessed_scale varchar);

-- One row per judge whose verdicts mean the opposite of the labels.
create table inverted_models (model smallint);

-- One row per task class and answer that is not spelled as its label is.
create table spelled (
    task_class varchar, is_inverted boolean, text varchar, label varchar, keeps_reply boolean, reads_scores boolean
);

-- One row per distinct answer to shuffled options, with its letter in the collection's order.
create table unshuffled (kind bigint, option_order varchar, text varchar, answer_key varchar, letter varchar);

-- One row per distinct rating, as it is stored. The spelling is null for a rating that is left out.
create table rating_spellings (
    task_class varchar, options varchar, n_options integer, scale varchar, text varchar, spelling varchar
);

-- One row per question whose id clashed with another's, with the id that it gets.
create table renamed (number bigint, question_id varchar);

-- Sorting by this samples rows from all over a file, and gives the same sample each time.
create macro scattered(place) as place * 7919 % 10007;
