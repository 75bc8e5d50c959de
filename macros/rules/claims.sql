{#
    Each row of `texts` with `is_refusal`, and the `option` that it names or, in open form, its `claim`.
    `_text` turns null as soon as a row is settled, so the later steps cost a lone letter next to nothing.
#}
{% macro claims(texts, questions) -%}
    with
    _said as (
        select
            given as _given,
            asked.* exclude (question_key),
            coalesce(nullif(trim(given.given_key), ''), given.text) as _text
        from {{ texts }} as given
        left join {{ questions }} as asked on given.question_key = asked.question_key
    ),
    _exact as (
        select * exclude (options), case
            when n_options is not null then rules.exact_option(_text, options, n_options)
        end as _option
        from _said
    ),
    _lower as (select * replace (case when _option is null then lower(_text) end as _text) from _exact),
    {{ in_turn('_final', '_lower', ['without_reasoning', 'fold_script', 'without_contractions', 'final_answer']) }},
    _doubts as (
        select *, case
            when not rules.opens_with_refusal(_text) then false
            {# An option's own text is no refusal. #}
            else list_contains(loose_options, rules.loose_text(_text)) is not true
        end as _is_doubtful
        from _final
    ),
    _guesses as (
        select * replace (case
            when _is_doubtful then rules.guess_after_refusal(_text)
            when not regexp_matches(_text, '(?s)^\s*{{ any_of('unreadable') }}\s*$') then _text
        end as _text)
        from _doubts
    ),
    _forms as (
        select
            * replace (case when n_options is null then _text end as _text),
            case when n_options is not null then _text end as _claim,
            _is_doubtful and _text is null as is_refusal
        from _guesses
    ),
    {{ choice_steps('_choice', '_forms') }}
    select _given.*, _text as claim, _option as option, is_refusal from _choice
{%- endmacro %}
