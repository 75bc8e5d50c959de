{% macro code_texts(texts, questions) %}
    with rule_read as (
        select
            given as passed,
            asked.n_options,
            asked.options,
            asked.golds,
            regexp_matches(lower(coalesce(given.given_key, given.text, '')), '\bi (do not|don.t) know') as is_refusal,
            coalesce(given.given_key, given.text) as said
        from {{ texts }} as given
        inner join {{ questions }} as asked on given.question_key = asked.question_key
    ),
    rule_keyed as (
        select *, case
            when n_options is not null then {{ gold_option('said', 'options', 'n_options') }}
            when not is_refusal then {{ plain_words('said') }}
        end as answer_key
        from rule_read
    )
    select passed.*, answer_key, is_refusal, case
        when answer_key is null and not is_refusal then 'unparsed'
        when coalesce(len(golds), 0) = 0 then 'unlabelled'
        when is_refusal then 'refused'
        when list_contains(list_transform(golds, lambda gold: case when n_options is null then {{ plain_words('gold') }}
            else {{ gold_option('gold', 'options', 'n_options') }} end), answer_key) then 'correct'
        else 'incorrect'
    end as rule_grade
    from rule_keyed
{% endmacro %}

{% macro plain_words(text) -%}
    nullif(trim(regexp_replace(lower({{ text }}), '[^\pL\pN]+', ' ', 'g')), '')
{%- endmacro %}
