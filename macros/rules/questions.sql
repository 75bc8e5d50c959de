{#
    `name` holds each question with what the reading of its answers depends on.

    `asks` is year, date, quantity, yes_no, thing or unknown. `echo` is the words that an answer would only
    repeat: those of the sentence that asks, but for the alternatives it offers, and the numbers of a long question.
    `owner` ends the name that the question closes on, such as `fiji` in "What is the currency of Fiji?".
#}
{% macro question_steps(name, questions, only=none) -%}
    {%- set sentence = '(?:[^.?!\\n]|\\.\\S){8,}' -%}
    {%- set alternatives = '(?:[^\\s,:;?]+ ){0,2}[^\\s,:;?]+,? or(?: [^\\s,:;?]+){1,3}' -%}
    {#- The questions of a task class often share their options, of which there may be a thousand. #}
    {{ name }}_lists as (
        select options, list_transform(options, lambda option: rules.fold_script(lower(option))) as loose_options
        from (select distinct options from {{ questions }} where options is not null)
    ),
    {{ name }}_loose_lists as (
        select options, list_transform(loose_options, lambda option: rules.loose_text(rules.without_contractions(option))) as loose_options
        from {{ name }}_lists
    ),
    {{ name }}_options as (select *, rules.label_keys(loose_options) as label_keys from {{ name }}_loose_lists),
    {{ name }}_lower as (
        select
            question_key,
            golds as _golds,
            options,
            n_options,
            case
                when n_options is not null then 'choice' when scale is not null then 'scale' else coalesce(answer_type, 'text')
            end as form,
            scale,
            coalesce(tolerance, rules.default_tolerance(scale)) as tolerance,
            loose_options,
            label_keys,
            case when form not in ('choice', 'scale') then lower(trim(question)) end as _question
        from {{ questions }}
        left join {{ name }}_options using (options)
    ),
    {{ name }}_folded as (select * replace (rules.fold_script(_question) as _question) from {{ name }}_lower),
    {{ name }}_shortened as (
        select *, case when length(_question) <= 200 then _question else right(trim(coalesce(
            regexp_extract_all(_question, '{{ sentence }}\?')[-1], regexp_extract_all(_question, '{{ sentence }}')[-1]
        )), 600) end as _asking
        from {{ name }}_folded
    ),
    {{ name }}_plain as (
        select * replace (rules.without_contractions(_asking) as _asking) from {{ name }}_shortened
    ),
    {{ name }}_typed as (
        select
            * exclude (_question, _asking),
            case
                when coalesce(_asking, '') = '' then 'unknown'
                when regexp_matches(_asking, rules.any_asks_year()) then 'year'
                when regexp_matches(_asking, rules.any_asks_quantity()) then 'quantity'
                when regexp_matches(_asking, rules.any_asks_date())
                    and not regexp_matches(_asking, '.\b(?:who|where)\b|\b(?:what|which) (?:is|was|are|were)\b|, wh')
                    then 'date'
                when regexp_matches(_asking, '\b(?:yes or no|true or false)\b') then 'yes_no'
                when regexp_matches(_asking, '\b(?:what|who|whom|whose|which|where|how|why|name)\b') then 'thing'
                when regexp_matches(_asking, rules.any_asks_yes_no()) and not contains(_asking, ' or ') then 'yes_no'
                else 'unknown'
            end as asks,
            case when form = 'text' then nullif(regexp_extract(_asking, '\b(?:of|in) (?:[a-z]+ ){0,3}([a-z]+)\W*$', 1), '') end as owner,
            form in ('number', 'math') and regexp_matches(_question, rules.any_decimal_comma()) as has_decimal_comma,
            form = 'text' and asks = 'quantity' and regexp_matches(_question, '\d\D* \D*\d|\d[-+*/^]\d') as is_word_problem,
            nullif(concat_ws(
                ' ',
                case when contains(_asking, ' or ') then regexp_replace(_asking, '{{ alternatives }}', ' ', 'g') else _asking end,
                case when length(_question) > 200
                    then array_to_string(regexp_extract_all(_question, '\d+(?:[.,]\d+)*')[:50], ' ; ')
                end
            ), '') as _text
        from {{ name }}_plain
    ),
    {% if only in ('choice', 'scale') -%}
        {{ name }}_words as (select * replace (null::varchar[] as _text) from {{ name }}_typed)
    {%- else -%}
        {{ word_steps(name ~ '_words', name ~ '_typed') }}
    {%- endif %},
    {{ name }}_content as (
        select * replace (array_to_string(
            list_filter(_text, lambda word: not regexp_full_match(word, '{{ any_of('stop') }}|[~.!?;*\n].*')), ' '
        ) as _text)
        from {{ name }}_words
    ),
    {{ name }} as materialized (
        {# The echo holds each word's inflections too, so that "founded" repeats "founding". #}
        select * exclude (_text), ' ' || concat_ws(
            ' ',
            regexp_replace(_text, '\b([a-z]{3,}?)(?:ing|ed|es|e|s)?\b', '\0 \1s \1es \1ed \1ing', 'g'),
            case when regexp_matches(_text, '[a-z]{3}s\b') then regexp_replace(_text, '([a-z]{3})s\b', '\1', 'g') end
        ) || ' ' as echo
        from {{ name }}_content
    )
{%- endmacro %}
