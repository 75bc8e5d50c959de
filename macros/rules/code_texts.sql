{#
    The reader in three steps, which are the models int_asked, int_claims and int_graded_claims.
    `code_texts` takes them at once, and gives each row of `texts` its `final_answer`, `answer_key`, `is_refusal` and
    `rule_grade`. It needs the function `math_key`, which panelaudit.rules adds to a connection.

    texts: question_key, text, given_key, and any other columns, which pass through.
    questions: question_key, question, options, n_options (null for open form), answer_type, scale, tolerance, golds.
#}
{% macro code_texts(texts, questions) -%}
    with
    _asked as ({{ asked_questions(questions) }}),
    _claims as ({{ claims(texts, '_asked') }}),
    _formulas as (select *, math_key(formula) as parsed from ({{ formulas('_claims', '_asked') }}))
    select * from ({{ graded_claims('_claims', '_asked', '_formulas') }})
{%- endmacro %}


{#
    Like `code_texts`, but without the golds and `rule_grade`. A service calls it on a few texts, where most of the
    time goes on setting the steps up. So if all the questions have one form, `only` leaves out the other forms' steps.
    If no text `may_state_answer`, `has_cues=false` leaves out the search for cues too.
#}
{% macro key_texts(texts, questions, only=none, has_cues=true) -%}
    with
    {{ question_steps('_asked', questions, only) }},
    _claims as ({{ claims(texts, '_asked', only, has_cues, has_golds=false) }})
    {%- if only in ('choice', 'scale') %}
        select *, claim as answer_key from _claims
    {%- else %},
        _formulas as (select *, math_key(formula) as parsed from ({{ formulas('_claims') }}))
        select _given.*, answer_key from ({{ keyed_claims('_claims', '_asked', '_formulas') }})
    {%- endif %}
{%- endmacro %}


{# With `golds_are_keys`, a choice's golds are not read again. The key B could else be taken for an option named B. #}
{% macro asked_questions(questions, golds_are_keys=false) -%}
    with {{ question_steps('_read', questions) }}, {{ gold_steps('_with_golds', '_read', golds_are_keys) }}
    select * from _with_golds
{%- endmacro %}


{# Each distinct formula that waits for the parser, under the key that it has meanwhile. #}
{% macro formulas(claims, asked=none) -%}
    select distinct key, key[9:] as formula
    from (
        select claim as key from {{ claims }} where is_formula
        {%- if asked %} union all select unnest(gold_keys) from {{ asked }} where form = 'math'{% endif %}
    )
    where starts_with(key, 'math: ? ')
{%- endmacro %}


{# Each claim as `_given`, with its question and its `answer_key`. Many claims have the same words, keyed once. #}
{% macro keyed_claims(claims, asked, formulas) -%}
    with
    _wordings as (
        select *, string_split(claim, chr(1)) as _text, null::varchar as _key
        from (
            select distinct claim, asks, form, tolerance from {{ claims }} inner join {{ asked }} using (question_key)
            where is_words
        )
    ),
    {{ wording_steps('_worded', '_wordings') }}
    select
        given as _given,
        asked.* exclude (question_key, options, loose_options, label_keys),
        case
            when given.is_words then _worded._key
            else coalesce(formulas.parsed || rules.tolerance_mark(asked.tolerance), given.claim)
        end as answer_key,
        given.is_refusal
    from {{ claims }} as given
    left join {{ asked }} as asked on given.question_key = asked.question_key
    left join {{ formulas }} as formulas on case when given.is_formula then given.claim end = formulas.key
    left join _worded
        on given.claim = _worded.claim and asked.asks = _worded.asks and asked.form = _worded.form
        and asked.tolerance is not distinct from _worded.tolerance
{%- endmacro %}


{% macro graded_claims(claims, asked, formulas) -%}
    with
    _parsed_golds as (
        select question_key, list_sort(list(coalesce(parsed || rules.tolerance_mark(tolerance), key))) as _keys
        from (select question_key, tolerance, unnest(gold_keys) as key from {{ asked }} where form = 'math')
        left join {{ formulas }} using (key)
        group by question_key
    ),
    _golds as (
        select
            * exclude (_keys, gold_keys),
            coalesce(_keys, gold_keys) as _gold_keys,
            list_any_value(_gold_keys) as first_gold
        from {{ asked }}
        left join _parsed_golds using (question_key)
    ),
    _keyed as ({{ keyed_claims(claims, '_golds', formulas) }}),
    _pairs as (
        select _given.question_key, answer_key as first_key, unnest(_gold_keys) as second_key
        from _keyed
        where n_options is null
    ),
    _nearest as (
        {# The alphabet's order is also the order of precedence: same, indeterminate, different. #}
        select question_key, first_key, max(relation) as relation from ({{ related_keys('_pairs') }}) group by all
    ),
    _against_all as (
        select _keyed.*, case when list_contains(_gold_keys, answer_key) then 'same' else _nearest.relation end as _relation
        from _keyed
        left join _nearest on _given.question_key = _nearest.question_key and answer_key = _nearest.first_key
    )
    select
        _given.*,
        answer_key,
        case
            when _given.is_astray and len(_gold_keys) = 1 then 'incorrect'
            when answer_key is null and not is_refusal then 'unparsed'
            when first_gold is null and gold_abstains is not true then 'unlabelled'
            when is_refusal then if(gold_abstains, 'unresolved', 'refused')
            when _relation = 'indeterminate' then 'unresolved'
            when _relation = 'same' then case
                when list_contains(_gold_keys, answer_key) or _given.echoes_gold then 'correct'
                when not regexp_full_match(answer_key, '[a-z ]+') then 'correct'
                {#- "Fiji" is part of "Fiji dollar", but it only repeats the question. #}
                when list_has_all(string_split(echo, ' '), string_split(answer_key, ' ')) then 'unresolved'
                else 'correct'
            end
            when form = 'math' and first_gold in ('yes', 'no') and answer_key not in ('yes', 'no') then 'unresolved'
            when _given.echoes_gold then 'unresolved'
            else 'incorrect'
        end as rule_grade
    from _against_all
{%- endmacro %}


{# `name` holds `asked` with the keys of each question's golds in place of their texts. #}
{% macro gold_steps(name, asked, golds_are_keys) -%}
    {{ name }}_unnested as (
        select
            question_key, form, scale, tolerance, asks, echo, owner, is_word_problem, has_decimal_comma,
            unnest(_golds) as _gold, _gold as _text
        from {{ asked }}
        where n_options is null
    ),
    {{ final_answer_steps(name ~ '_final', name ~ '_unnested') }},
    {{ name }}_stated as (select * replace (coalesce(_text, _gold) as _text) from {{ name }}_final),
    {{ value_steps(name ~ '_valued', name ~ '_stated') }},
    {{ name }}_claims as (
        select
            * replace (coalesce(_number, _folded) as _text),
            regexp_full_match(_folded, '(?:{{ any_of('bare_refusal') }}|{{ any_of('refusal') }}|unanswerable)\.?') as _abstains
        from {{ name }}_valued
    ),
    {{ key_steps(name ~ '_keyed', name ~ '_claims') }},
    {{ name }}_golds as (
        select
            question_key,
            list_sort(list_filter(
                list(coalesce(_typed_key, _key, case when form = 'number' then 'number: ? ' || _gold end)),
                lambda key: key is not null
            )) as _keys,
            bool_or(_abstains) as gold_abstains,
            min(trim(lower(_gold), '". ')) filter (
                where regexp_matches(_key, '^[a-z]{3}') and contains(echo, ' ' || split_part(_key, ' ', 1) || ' ')
            ) as gold_echo
        from {{ name }}_keyed
        group by question_key
    ),
    {{ name }} as (
        select * exclude (_golds, _keys), case when n_options is null then _keys else
            {{ '_golds' if golds_are_keys else 'list_transform(_golds, lambda _gold: rules.gold_option(_gold, options, n_options))' }}
        end as gold_keys
        from {{ asked }}
        left join {{ name }}_golds using (question_key)
    )
{%- endmacro %}
