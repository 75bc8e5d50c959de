{# A graded answer is one that enters the figures. A refusal is graded, and not correct. #}
{% macro is_graded(grade) -%}
    {{ grade }} in ('correct', 'incorrect', 'refused')
{%- endmacro %}


{# Two answer keys to one question. Options and equal keys need no string rules, which saves most of the work. #}
{% macro relation_of(key_a, key_b, is_choice) -%}
    case
        when {{ key_a }} = {{ key_b }} then 'same'
        when {{ is_choice }} or {{ key_a }} is null or {{ key_b }} is null then 'different'
        else equivalence({{ key_a }}, {{ key_b }})
    end
{%- endmacro %}


{% macro codings() %}
    {{ return(['protocol', 'protocol_upper', 'label_free']) }}
{% endmacro %}


{# Whether two answers agree under a coding, given their grades and their relation. #}
{% macro agree(coding, grade_a, grade_b, relation) -%}
    {%- if coding == 'label_free' -%}
        {{ relation }} = 'same'
    {%- else -%}
        {{ grade_a }} = {{ grade_b }} and (
            {{ grade_a }} = 'correct'
            or ({{ grade_a }} = 'incorrect' and {{ relation }} {{ "= 'same'" if coding == 'protocol' else "!= 'different'" }})
        )
    {%- endif -%}
{%- endmacro %}


{# The reviews that count for one thing: those of the highest rank present, where they are of one mind. #}
{% macro settled_reviews(reviews, key, opinion) %}
    select {{ key }}, any_value(grader) as grader, any_value({{ opinion }}) as opinion
    from (
        select * from {{ reviews }}
        qualify rank() over (partition by {{ key }} order by grader = 'human' desc) = 1
    )
    group by {{ key }}
    having count(distinct {{ opinion }}) = 1
{% endmacro %}


{# A choice question's golds as letters; an open-form question's as they are. #}
{% macro gold_letters(golds, options, n_options) -%}
    case
        when {{ n_options }} is null then {{ golds }}
        else list_transform({{ golds }}, lambda named: rules.gold_option(named, {{ options }}, {{ n_options }}))
    end
{%- endmacro %}


{# An option as a reader knows it: by its text, or by its letter where the texts are not stored. #}
{% macro option_name(letter, options) -%}
    coalesce({{ options }}[ascii({{ letter }}) - 64], {{ letter }})
{%- endmacro %}


{% macro gold_names(question) -%}
    case
        when {{ question }}.is_choice
            then list_transform({{ question }}.gold, lambda letter: {{ option_name('letter', question ~ '.options') }})
        else {{ question }}.gold
    end
{%- endmacro %}
