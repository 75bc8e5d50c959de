{#
    Each row of `texts` with its `answer_key`, `is_refusal` and `rule_grade`.

    texts: question_key, text, given_key, and any other columns, which pass through.
    questions: question_key, question, options, n_options (null for open form), golds.
#}
{% macro code_texts(texts, questions) -%}
    {%- set lexicon = {} -%}
    {%- do load_lexicon(lexicon) -%}
    -- depends_on: {{ ref('rule_words') }}, {{ ref('rule_phrases') }}
    with
    {{ question_steps('_asked', questions, lexicon) }},
    {{ gold_steps('_questions', '_asked', lexicon) }},
    {{ reading_steps('_read', texts, '_questions', lexicon) }},
    _against_first as (
        select *, case
            when _n_options is null then {{ equivalence('answer_key', '_first_gold') }}
            else if(list_contains(_gold_keys, answer_key), 'same', 'different')
        end as _relation
        from _read
    ),
    _against_all as (
        select * replace (case
            when _n_options is not null or _relation = 'same' or not _has_more_golds then _relation
            {# The alphabet's order is also the order of precedence: same, indeterminate, different. #}
            else greatest(_relation, list_max(list_transform(
                _gold_keys[2:], lambda _gold: {{ equivalence('answer_key', '_gold') }}
            )))
        end as _relation)
        from _against_first
    )
    select
        _given.*,
        answer_key,
        is_refusal,
        case
            when answer_key is null and not is_refusal then 'unparsed'
            when _first_gold is null and _gold_abstains is not true then 'unlabelled'
            when is_refusal then if(_gold_abstains, 'unresolved', 'refused')
            when _relation = 'same' then 'correct'
            when _relation = 'indeterminate' then 'unresolved'
            {# A key drops the question's words, so it cannot show a gold made of them. #}
            when _gold_echo is not null and contains(lower(_given.text), _gold_echo) then 'unresolved'
            else 'incorrect'
        end as rule_grade
    from _against_all
{%- endmacro %}


{# The same without the golds and `rule_grade`: half the SQL, for a caller that plans it on every request. #}
{% macro key_texts(texts, questions) -%}
    {%- set lexicon = {} -%}
    {%- do load_lexicon(lexicon) -%}
    with
    {{ question_steps('_asked', questions, lexicon) }},
    {{ reading_steps('_read', texts, '_asked', lexicon) }}
    select _given.*, answer_key, is_refusal from _read
{%- endmacro %}


{# `name` holds `asked` with the keys of each question's golds in place of their texts. #}
{% macro gold_steps(name, asked, lexicon) -%}
    {{ name }}_unnested as (
        select question_key, _asks, _echo, _is_word_problem, lower(unnest(_golds)) as _gold
        from {{ asked }}
        where _n_options is null
    ),
    {{ name }}_folded as (select *, {{ fold_script('_gold') }} as _text from {{ name }}_unnested),
    {{ name }}_plain as (select * replace ({{ without_contractions('_text') }} as _text) from {{ name }}_folded),
    {{ name }}_claims as (
        select
            * replace ({{ final_answer('_text', lexicon) }} as _text),
            regexp_full_match(_text, '(?:{{ lexicon.bare_refusal }}|{{ lexicon.refusal }}|unanswerable)\.?') as _abstains
        from {{ name }}_plain
    ),
    {{ key_steps(name ~ '_keyed', name ~ '_claims', lexicon) }},
    {{ name }}_golds as (
        select
            question_key,
            list_sort(list(_key) filter (where _key is not null)) as _keys,
            bool_or(_abstains) as _gold_abstains,
            min(trim(_gold, '". ')) filter (
                where regexp_matches(_key, '^[a-z]{3}') and contains(_echo, ' ' || split_part(_key, ' ', 1) || ' ')
            ) as _gold_echo
        from {{ name }}_keyed
        group by question_key
    ),
    {{ name }} as (
        select *, list_any_value(_gold_keys) as _first_gold, coalesce(len(_gold_keys) > 1, false) as _has_more_golds
        from (
            select * exclude (_golds, _keys), case when _n_options is null then _keys else list_transform(
                _golds, lambda _gold: {{ gold_option('_gold', '_options', '_n_options') }}
            ) end as _gold_keys
            from {{ asked }}
            left join {{ name }}_golds using (question_key)
        )
    )
{%- endmacro %}


{#
    `name` holds each text as the struct `_given`, its question's columns, `answer_key` and `is_refusal`.
    `_text` turns null as soon as a row is settled, so the later steps cost a lone letter next to nothing.
#}
{% macro reading_steps(name, texts, questions, lexicon) -%}
    {{ name }}_said as (
        select
            given as _given,
            asked.* exclude (question_key),
            coalesce(nullif(trim(given.given_key), ''), given.text) as _text
        from {{ texts }} as given
        left join {{ questions }} as asked on given.question_key = asked.question_key
    ),
    {{ name }}_exact as (
        select * exclude (_options), case
            when _n_options is not null then {{ exact_option('_text', '_options', '_n_options') }}
        end as _option
        from {{ name }}_said
    ),
    {{ name }}_lower as (select * replace (case when _option is null then lower(_text) end as _text) from {{ name }}_exact),
    {{ name }}_visible as (select * replace ({{ without_reasoning('_text') }} as _text) from {{ name }}_lower),
    {{ name }}_folded as (select * replace ({{ fold_script('_text') }} as _text) from {{ name }}_visible),
    {{ name }}_plain as (select * replace ({{ without_contractions('_text') }} as _text) from {{ name }}_folded),
    {{ name }}_claims as (select * replace ({{ final_answer('_text', lexicon) }} as _text) from {{ name }}_plain),
    {{ name }}_doubts as (
        select *, case
            when not {{ opens_with_refusal('_text', lexicon) }} then false
            {# An option's own text is no refusal. #}
            else list_contains(_loose_options, {{ loose_text('_text') }}) is not true
        end as _is_doubtful
        from {{ name }}_claims
    ),
    {{ name }}_guesses as (
        select * replace (case
            when _is_doubtful then {{ guess_after_refusal('_text', lexicon) }}
            when not regexp_matches(_text, '(?s)^\s*{{ lexicon.unreadable }}\s*$') then _text
        end as _text)
        from {{ name }}_doubts
    ),
    {{ name }}_forms as (
        select
            * replace (case when _n_options is null then _text end as _text),
            case when _n_options is not null then _text end as _claim,
            _is_doubtful and _text is null as is_refusal
        from {{ name }}_guesses
    ),
    {{ choice_steps(name ~ '_choice', name ~ '_forms', lexicon) }},
    {{ key_steps(name ~ '_open', name ~ '_choice', lexicon) }},
    {{ name }} as (select *, coalesce(_option, _key) as answer_key from {{ name }}_open)
{%- endmacro %}
