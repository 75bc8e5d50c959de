{#
    Adds `final_answer`, the part of the text that is compared, and the columns of `claim_columns` to `texts`.
    `claim` is usually the finished key. If `is_formula`, it still has to be parsed. If `is_words`, it is a list of
    words joined by chr(1), which may be empty, and `keyed_claims` makes a key of it.
    Without `has_golds`, the questions need no golds and there is no `echoes_gold`.
    A text that is only an option is settled first, and skips the other steps.
#}
{% macro claims(texts, questions, only=none, has_cues=true, has_golds=true) -%}
    {%- set said = "coalesce(nullif(trim(_given.given_key), ''), _given.text)" %}
    {%- set has_options = only in (none, 'choice') %}
    with
    _texts as (select given as _given from {{ texts }} as given),
    {%- if has_options %}
    _exact as (
        select _given, loose_options, n_options, {{ said }} as _text, case
            when n_options is not null then rules.exact_option(_text, options, n_options)
        end as _option
        from _texts
        left join (select * from {{ questions }} where n_options is not null) as asked
            on _given.question_key = asked.question_key
    ),
    _bared as materialized (
        {#- Without `unnest`, each filter below would be planned into this step, and work it out again. #}
        select _given, _option, unnest([case
            when _option is not null then _text
            when n_options is not null then rules.dressed_letter(_text, loose_options, n_options)
        end]) as _bare
        from _exact
    ),
    {%- endif %}
    _unsettled as (
        {#- The sort fills the batches again, and in the questions' order later joins are faster. #}
        select _given, {{ said }} as _text, asked.* exclude (question_key, options)
        from (select * from {{ '_bared where _bare is null' if has_options else '_texts' }} order by _given.question_key)
        left join {{ questions }} as asked on _given.question_key = asked.question_key
    ),
    {{ final_answer_steps('_final', '_unsettled', has_cues) }},
    {{ value_steps('_valued', '_final', only) }},
    _doubts as (
        select *, case
            {#- A bare word may be a program's output. #}
            {%- if only in (none, 'exact') %}
            when form = 'exact' then starts_with(_typed_key, 'exact: ? ') and rules.opens_with_refusal(lower(_text))
                or regexp_matches(lower(_text), '^i (?:do ?n.t|do not) know\.?$')
            {%- endif %}
            when not rules.opens_with_refusal(_folded) then false
            {# An option's own text is no refusal. #}
            else list_contains(loose_options, rules.loose_text(_folded)) is not true
        end as _is_doubtful
        from _valued
    ),
    _guesses as (
        select * replace (case
            when _is_doubtful then rules.guess_after_refusal(_folded)
            when not regexp_matches(_folded, '(?s)^\s*{{ any_of('unreadable') }}\s*$') then coalesce(_number, _folded)
        end as _text)
        from _doubts
    ),
    _forms as (
        select
            * replace (case when n_options is null then _text end as _text),
            case when n_options is not null then _text end as _claim,
            coalesce(_is_doubtful and _text is null, false) as is_refusal
        from _guesses
    ),
    {% if only in (none, 'choice') -%}
        {{ choice_steps('_choice', '_forms') }}
    {%- else -%}
        _choice as (select *, null::varchar as _option, false as is_astray from _forms)
    {%- endif %},
    {% if only in ('choice', 'scale') -%}
        _keyed as (select * replace (null::varchar[] as _text), _typed_key as _key from _choice)
    {%- else -%}
        {{ own_word_steps('_open', '_choice') }},
        _keyed as (select * replace (coalesce(_typed_key, rules.number_key(_key, form, tolerance)) as _key) from _open)
    {%- endif %}
    select
        _given.*,
        nullif(_taken, '') as final_answer,
        case when not is_refusal then coalesce(_option, _key, array_to_string(_text, chr(1))) end as claim,
        coalesce(_option, _key) is null and _text is not null as is_words,
        coalesce(not is_refusal and starts_with(_typed_key, 'math: ? '), false) as is_formula,
        is_refusal,
        {#- A key drops the question's words, so it cannot show a gold made of them. #}
        {%- if has_golds %}
        case when gold_echo is null then false else coalesce(contains(lower(_given.text), gold_echo), false) end as echoes_gold,
        {%- endif %}
        is_astray
    from _keyed
    {%- if has_options %}
    union all
    select _given.*, _bare, coalesce(_option, rules.undressed(_bare)), false, false, false, {{ 'false,' if has_golds }} false
    from _bared
    where _bare is not null
    {%- endif %}
{%- endmacro %}


{# A text's grade depends on these columns alone, so texts that share them are graded once. #}
{% macro claim_columns() %}
    {{ return(['question_key', 'claim', 'is_words', 'is_formula', 'is_refusal', 'echoes_gold', 'is_astray']) }}
{% endmacro %}
