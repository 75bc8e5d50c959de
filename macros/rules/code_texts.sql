{#
    The string rules in three steps, which are the models int_asked, int_claims and int_coded_texts.
    `code_texts` takes them at once, and gives each row of `texts` its `answer_key`, `is_refusal` and `rule_grade`.

    texts: question_key, text, given_key, and any other columns, which pass through.
    questions: question_key, question, options, n_options (null for open form), golds.
#}
{% macro code_texts(texts, questions) -%}
    with _asked as ({{ asked_questions(questions) }}), _claims as ({{ claims(texts, '_asked') }})
    select * from ({{ graded_claims('_claims', '_asked') }})
{%- endmacro %}


{# The same without the golds and `rule_grade`: half the SQL, for a caller that plans it on every request. #}
{% macro key_texts(texts, questions) -%}
    with
    {{ question_steps('_asked', questions) }},
    _claims as ({{ claims(texts, '_asked') }}),
    {{ claim_key_steps('_keyed', '_claims', '_asked') }}
    select _given.*, answer_key from _keyed
{%- endmacro %}


{% macro asked_questions(questions) -%}
    with {{ question_steps('_read', questions) }}, {{ gold_steps('_with_golds', '_read') }}
    select * from _with_golds
{%- endmacro %}


{% macro claim_key_steps(name, claims, asked) -%}
    {{ name }}_said as (
        select given as _given, asked.* exclude (question_key, options, loose_options), given.claim as _text
        from {{ claims }} as given
        left join {{ asked }} as asked on given.question_key = asked.question_key
    ),
    {{ key_steps(name ~ '_open', name ~ '_said') }},
    {{ name }} as (select *, coalesce(_given.option, _key) as answer_key, _given.is_refusal from {{ name }}_open)
{%- endmacro %}


{% macro graded_claims(claims, asked) -%}
    with
    {{ claim_key_steps('_keyed', claims, asked) }},
    _against_first as (
        select *, case
            when n_options is null then equivalence(answer_key, first_gold)
            else if(list_contains(gold_keys, answer_key), 'same', 'different')
        end as _relation
        from _keyed
    ),
    _against_all as (
        select * replace (case
            when n_options is not null or _relation = 'same' or not has_more_golds then _relation
            {# The alphabet's order is also the order of precedence: same, indeterminate, different. #}
            else greatest(_relation, list_max(list_transform(
                gold_keys[2:], lambda _gold: equivalence(answer_key, _gold)
            )))
        end as _relation)
        from _against_first
    )
    select
        _given.*,
        answer_key,
        case
            when answer_key is null and not is_refusal then 'unparsed'
            when first_gold is null and gold_abstains is not true then 'unlabelled'
            when is_refusal then if(gold_abstains, 'unresolved', 'refused')
            when _relation = 'same' then 'correct'
            when _relation = 'indeterminate' then 'unresolved'
            {# A key drops the question's words, so it cannot show a gold made of them. #}
            when gold_echo is not null and contains(lower(_given.text), gold_echo) then 'unresolved'
            else 'incorrect'
        end as rule_grade
    from _against_all
{%- endmacro %}


{# `name` holds `asked` with the keys of each question's golds in place of their texts. #}
{% macro gold_steps(name, asked) -%}
    {{ name }}_unnested as (
        select question_key, asks, echo, is_word_problem, lower(unnest(_golds)) as _gold
        from {{ asked }}
        where n_options is null
    ),
    {{ name }}_folded as (select *, rules.fold_script(_gold) as _text from {{ name }}_unnested),
    {{ name }}_plain as (select * replace (rules.without_contractions(_text) as _text) from {{ name }}_folded),
    {{ name }}_claims as (
        select
            * replace (rules.final_answer(_text) as _text),
            regexp_full_match(_text, '(?:{{ any_of('bare_refusal') }}|{{ any_of('refusal') }}|unanswerable)\.?') as _abstains
        from {{ name }}_plain
    ),
    {{ key_steps(name ~ '_keyed', name ~ '_claims') }},
    {{ name }}_golds as (
        select
            question_key,
            list_sort(list(_key) filter (where _key is not null)) as _keys,
            bool_or(_abstains) as gold_abstains,
            min(trim(_gold, '". ')) filter (
                where regexp_matches(_key, '^[a-z]{3}') and contains(echo, ' ' || split_part(_key, ' ', 1) || ' ')
            ) as gold_echo
        from {{ name }}_keyed
        group by question_key
    ),
    {{ name }} as (
        select *, list_any_value(gold_keys) as first_gold, coalesce(len(gold_keys) > 1, false) as has_more_golds
        from (
            select * exclude (_golds, _keys), case when n_options is null then _keys else list_transform(
                _golds, lambda _gold: rules.gold_option(_gold, options, n_options)
            ) end as gold_keys
            from {{ asked }}
            left join {{ name }}_golds using (question_key)
        )
    )
{%- endmacro %}
