{# A graded answer is one that enters the figures. A refusal is graded, and not correct. #}
{% macro is_graded(grade) -%}
    {{ grade }} in ('correct', 'incorrect', 'refused')
{%- endmacro %}


{# An answer's grade before any review. #}
{% macro first_grade(is_error, supplied_grade, rule_grade) -%}
    case when {{ is_error }} then 'error' else coalesce({{ supplied_grade }}, {{ rule_grade }}) end
{%- endmacro %}


{# Compares two keys to one question. Options and equal keys need no string rules, which saves most of the work. #}
{% macro relation_of(key_a, key_b, is_choice) -%}
    case
        when {{ key_a }} = {{ key_b }} then 'same'
        when {{ is_choice }} or {{ key_a }} is null or {{ key_b }} is null then 'different'
        else equivalence({{ key_a }}, {{ key_b }})
    end
{%- endmacro %}


{#
    The distinct rows of `pairs` (first_key, second_key) that are not plainly different, with their `relation`.
    DuckDB compiles the patterns in a lambda anew for each batch, so `distinct` gathers the few that need them.
#}
{% macro related_keys(pairs) -%}
    select *, equivalence(first_key, second_key) as relation
    from (select distinct * from {{ pairs }} where rules.plain_relation(first_key, second_key) is distinct from 'different')
{%- endmacro %}


{% macro codings() %}
    {{ return(['protocol', 'protocol_upper', 'label_free']) }}
{% endmacro %}


{# One row per `key` on which the reviewers give one `opinion`. Where a person reviewed it, models do not count. #}
{% macro settled_reviews(reviews, key, opinion) %}
    select {{ key }}, any_value(grader) as grader, any_value({{ opinion }}) as opinion
    from (
        select * from {{ reviews }}
        qualify rank() over (partition by {{ key }} order by grader = 'human' desc) = 1
    )
    group by {{ key }}
    having count(distinct {{ opinion }}) = 1
{% endmacro %}


{#
    A question whose gold a review replaced is graded twice. Joined on `is_regraded`, this gives it the `sign` 1 for
    the gold that stands and -1 for the first gold. Its key times that sign is its key in int_asked.
#}
{% macro gold_versions() -%}
    (values (false, 1), (true, 1), (true, -1)) as versions (is_regraded, sign)
{%- endmacro %}


{# A choice question's golds as keys, a score in one spelling, and other golds as they are. #}
{% macro standard_golds(golds, question) -%}
    case
        when {{ question }}.scale is not null
            then nullif([rules.score_text({{ gold_score(golds, question ~ '.scale') }})], [null])
        when {{ question }}.n_options is null then {{ golds }}
        else list_transform(
            {{ golds }}, lambda named: rules.gold_option(named, {{ question }}.options, {{ question }}.n_options)
        )
    end
{%- endmacro %}


{# An option as a reader knows it: by its text, or by its key where the texts are not stored. #}
{% macro option_name(key, options) -%}
    coalesce({{ options }}[rules.option_place({{ key }})], {{ key }})
{%- endmacro %}


{% macro gold_names(question) -%}
    case
        when {{ question }}.is_choice
            then list_transform({{ question }}.gold, lambda letter: {{ option_name('letter', question ~ '.options') }})
        when {{ question }}.scale is not null
            then list_transform({{ question }}.gold, lambda score: printf('%.4g', score::double))
        else {{ question }}.gold
    end
{%- endmacro %}


{# Reads a list of golds as a score. It is null unless the list holds exactly one score that is on the scale. #}
{% macro gold_score(golds, scale) -%}
    case when len({{ golds }}) = 1 then rules.given_score({{ golds }}[1], {{ scale }}) end
{%- endmacro %}


{# The answer that a slice or a stratum goes by: a fixed option's name, or a rounded score. It is null otherwise. #}
{% macro answer_class(answer_key, question) -%}
    case
        when {{ question }}.has_fixed_options then {{ option_name(answer_key, question ~ '.options') }}
        when {{ question }}.scale is not null then rules.rounded_score(rules.score_of({{ answer_key }}), {{ question }}.scale)
    end
{%- endmacro %}


{# Whether a row of `questions` has no label, no supplied grades and no tie among people. #}
{% macro waits_for_label() -%}
    gold is null and not is_ranked and not is_disputed
{%- endmacro %}


{# For each `key` of `ratings` (label, score): `n_ratings`, and `golds`, or `tied_golds` where the raters tie. #}
{% macro rater_golds(ratings, key) %}
    with _tallies as (
        select
            {{ key }},
            label,
            count(*) as n_raters,
            list_avg(list(score order by score)) as mean_score,
            n_raters = max(n_raters) over (partition by {{ key }}) as is_leading
        from {{ ratings }}
        group by {{ key }}, label
    )
    select
        {{ key }},
        sum(n_raters)::integer as n_ratings,
        case
            when count(*) filter (where is_leading) = 1
                then list(coalesce(label, rules.score_text(mean_score))) filter (where is_leading)
        end as golds,
        case when golds is null then list_sort(list(label) filter (where is_leading)) end as tied_golds
    from _tallies
    group by {{ key }}
{% endmacro %}
