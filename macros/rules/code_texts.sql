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

    _gold_texts as (
        select * exclude (_gold), {{ fold_script('lower(_gold)') }} as _text
        from (select * exclude (golds), unnest(golds) as _gold from _asked)
    ),
    _gold_plain as (
        select * replace ({{ without_contractions('_text') }} as _text) from _gold_texts
    ),
    _gold_claims as (
        select * replace ({{ final_answer('_text', lexicon) }} as _text),
            regexp_matches(_text, '^[[:punct:]\s]*(?:{{ lexicon.bare_refusal }}|{{ lexicon.refusal }}|unanswerable)[[:punct:]\s]*$') as _is_abstention,
            trim(_text, '". ') as _gold_text
        from _gold_plain
    ),
    {{ key_steps('_gold_keyed', '_gold_claims', lexicon) }},
    _golds as (
        select question_key, list(_key) as _gold_keys,
            list(_echoed) filter (where _echoed is not null) as _gold_echoes,
            bool_or(_is_abstention) as _gold_abstains
        from (
            select *, case
                when len(list_filter(string_split(_key, ' '), lambda word: word[1] <> '(' and not contains(_echo, ' ' || word || ' '))) = 0
                    and _asks <> 'quantity' then _gold_text
            end as _echoed
            from _gold_keyed
        )
        group by question_key
    ),
    _questions as (
        select
            question_key,
            given.options as _options,
            given.n_options as _n_options,
            _asked._asks,
            _asked._echo,
            _asked._is_word_problem,
            _golds._gold_abstains,
            _golds._gold_echoes,
            case when given.n_options is null then _golds._gold_keys else list_transform(
                given.golds, lambda _gold: {{ gold_option('_gold', 'given.options', 'given.n_options') }}
            ) end as _gold_keys
        from {{ questions }} as given
        left join _asked using (question_key)
        left join _golds using (question_key)
    ),

    _said as (
        select
            given as _given,
            _questions.* exclude (question_key),
            coalesce(nullif(trim(given.given_key), ''), given.text) as _text
        from {{ texts }} as given
        left join _questions on given.question_key = _questions.question_key
    ),
    _lettered as (
        select *, case when _n_options is not null then {{ gold_option('_text', '_options', '_n_options') }} end as _option
        from _said
    ),
    {# From here on `_text` is null once a row is settled, so a lone letter costs next to nothing. #}
    _visible as (
        select * replace ({{ without_reasoning('_text') }} as _text)
        from (select * replace (case when _option is null then lower(_text) end as _text) from _lettered)
    ),
    _folded as (
        select * replace ({{ fold_script('_text') }} as _text) from _visible
    ),
    _plain as (
        select * replace ({{ without_contractions('_text') }} as _text) from _folded
    ),
    _claims as (
        select * replace ({{ final_answer('_text', lexicon) }} as _text) from _plain
    ),
    _doubts as (
        select *, {{ opens_with_refusal('_text', lexicon) }} as _is_doubtful from _claims
    ),
    _guesses as (
        select * replace (case
            when _is_doubtful then {{ guess_after_refusal('_text', lexicon) }}
            when not regexp_matches(_text, '(?s)^\s*{{ lexicon.unreadable }}\s*$') then _text
        end as _text)
        from _doubts
    ),
    _chosen as (
        select * exclude (_options) replace (
            case when _n_options is null then _text end as _text,
            case
                when _n_options is null or _text is null then _option
                else {{ spelled_option('_text', '_options', '_n_options') }}
            end as _option
        ),
            _is_doubtful and _text is null as is_refusal,
            {# A key leaves out the question's words, so it cannot show a gold that is made of them. #}
            len(list_filter(_gold_echoes, lambda _gold: contains(_text, _gold))) > 0 as _may_echo_gold
        from _guesses
    ),
    {{ key_steps('_keyed', '_chosen', lexicon) }},
    _compared as (
        select _given, is_refusal, _gold_keys, _gold_abstains, _may_echo_gold, coalesce(_option, _key) as answer_key, case
            when _option is not null then if(list_contains(_gold_keys, _option), 'same', 'different')
            {# Alphabetical order is also the order of precedence. #}
            else list_max(list_transform(_gold_keys, lambda _gold_key: {{ equivalence('_keyed._key', '_gold_key') }}))
        end as _relation
        from _keyed
    )
    select
        _given.*,
        answer_key,
        is_refusal,
        case
            when answer_key is null and not is_refusal then 'unparsed'
            when coalesce(list_count(_gold_keys), 0) = 0 and _gold_abstains is not true then 'unlabelled'
            when is_refusal then if(_gold_abstains, 'unresolved', 'refused')
            when _relation = 'same' then 'correct'
            when _relation = 'different' and _may_echo_gold is not true then 'incorrect'
            else 'unresolved'
        end as rule_grade
    from _compared
{%- endmacro %}
