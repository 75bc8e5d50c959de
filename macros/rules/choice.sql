{#
    `name` holds `source` with `_option` read from `_claim`, in one of the usual spellings. A letter counts only
    where it cannot be a word ("a dog", "i think") or an initial ("e. coli"), and not beside a second option.
    `is_astray` is true where the stated answer is several options, or that none is right.
#}
{% macro choice_steps(name, source) -%}
    {%- set noun = any_of('option_noun') -%}
    {%- set opening = "^[\\s\"''(\\[{}:-]*(?:" ~ noun ~ " ?[(\\[]?)?" -%}
    {%- set several = '\\b[a-z][)\\]]?(?:,? \\(?(?:or(?: maybe| possibly)?|and)|,|/| &| ?[、和或与及と]) ?(?:' ~ noun ~ ' )?[(\\[]?'
        ~ '(?:[b-hj-z]\\b|[ai](?:$|[^\\w ]))' -%}
    {%- set astray = opening ~ '[a-j][)\\]]?(?:(?:,? and|,| &| ?[、和与及と]) ?[(\\[]?[a-j][)\\]]?)+ ?(?:$|[.\\n<])|^\\W*' ~ any_of('no_option') -%}
    {%- set no_choice = '(?s)^\\(?a[).:] .*\\s\\(?b[).:] |^i, |' ~ opening ~ '[a-z][)\\].]? is (?:not|wrong|incorrect)' -%}
    {%- set leading = opening ~ '([a-z])(?:[)\\]}:,;"]|\\.(?:\\s|$|[^\\x00-\\x7f])| ?\\n| [-(—]| (?:because|since)\\b| ' ~ any_of('praise') ~ ')' -%}
    {%- set cued = opening ~ '([b-hj-z] [a-z]{2}|[a-z] ?[^\\x00-\\x{2e7f}]|[a-z] [а-я<])' -%}
    {%- set trailing = '\\n\\s*[(\\[]*([a-z])[)\\].]*$' -%}
    {%- set in_passing = '(?:' ~ noun ~ ' ?\\(?[a-z]\\)?|\\([a-z]\\)|\\b[b-hj-z]) ?' ~ any_of('praise')
        ~ '|' ~ any_of('pick') ~ ',? (?:' ~ noun ~ ' )?(?:\\([a-z]\\)|[a-z](?:\\.?$|\\.\\s|\\n| because))' -%}
    {{ name }}_bare as (
        select * replace (regexp_replace(_claim, '\\(?:text|math)[a-z]*|\\[()\[\]]|[*`$]|__|^\s+|\s+$', '', 'g') as _claim)
        from {{ source }}
    ),
    {{ name }}_lone as (
        select *, nullif(regexp_extract(_claim, '{{ opening }}([a-z]|#\d+)[[:punct:]\s]*$', 1), '') as _lone_key
        from {{ name }}_bare
    ),
    {{ name }}_named as (
        select *, case when _claim is not null then coalesce(
            {# In `GRADE: C`, the letter stands for "correct". #}
            case when _stated = 'grade' then rules.only_option(label_keys, rules.side_of(regexp_extract(_claim, '^[cip]\b'))) end,
            case when rules.goes_by_name(loose_options, n_options)
                then coalesce(rules.only_option(loose_options, _claim), rules.only_option(loose_options, _lone_key))
            end,
            rules.key_in_range(_lone_key, n_options),
            case when not contains(_claim, chr(10)) or not list_contains(loose_options, rules.loose_text(split_part(_claim, chr(10), -1)))
                then rules.only_option(loose_options, rules.loose_text(split_part(_claim, chr(10), 1)))
            end,
            case when _stated is not null then rules.labelled(rules.phrases(_claim)[1], loose_options, label_keys, n_options) end,
            case when _claim[2] = ' ' and ascii(_claim) <= 122 and rtrim(_claim[3:], '.') = loose_options[greatest(ascii(_claim) - 96, 0)]
                then upper(_claim[1])
            end
        ) end as _option
        from {{ name }}_lone
    ),
    {{ name }}_lettered as (
        select *, case
            when _claim is null or _option is not null or regexp_matches(_claim, '{{ opening }}{{ several }}') then null
            when regexp_matches(_claim, '{{ leading }}') and not regexp_matches(_claim, '{{ no_choice }}')
                then [regexp_extract(_claim, '{{ leading }}', 1)]
            when _stated is not null and regexp_matches(_claim, '{{ cued }}') and not regexp_matches(_claim, '{{ no_choice }}')
                then [regexp_extract_all(regexp_extract(_claim, '{{ cued }}', 1), '[a-z]')[1]]
            when regexp_matches(_claim, '{{ trailing }}') then [regexp_extract(_claim, '{{ trailing }}', 1)]
            when not regexp_matches(_claim, '{{ several }}|\b(?:not think|neither)\b') then list_distinct(list_transform(
                regexp_extract_all(_claim, '{{ in_passing }}'), lambda found: regexp_extract_all(found, '\b[a-z]\b')[-1]
            ))
        end as _letters
        from {{ name }}_named
    ),
    {{ name }}_read as (
        select * replace (coalesce(_option, case
            when len(_letters) = 0 or (len(_letters) = 1 and rules.is_letter_a_label(_letters[1], loose_options, n_options))
                then rules.stated_option(_claim, loose_options, label_keys, n_options)
            when len(_letters) is distinct from 1 then null
            {# "e. coli is" opens with an option's text, and "b) <the text of c>" names two options. #}
            when len(list_filter(loose_options, lambda option: option <> loose_options[ascii(_letters[1]) - 96] and (
                (option[2] in ('.', ' ') and starts_with(_claim, option))
                or (_claim[2:4] similar to '.?[).:] .?' and option = trim(_claim[4:], ' .'))
            ))) > 0 then null
            else rules.key_in_range(_letters[1], n_options)
        end) as _option)
        from {{ name }}_lettered
    ),
    {{ name }}_opened as (
        select *, case when _claim is not null then rules.only_option(
            loose_options, rules.loose_text(rules.phrases(replace(_opening, '*', ''))[1])
        ) end as _opened
        from {{ name }}_read
    ),
    {{ name }} as (
        {# In "Fail: the correct answer is A", the letter is none of the judge's options. #}
        select * replace (case
            when _opened != _option and not contains(_claim, loose_options[rules.option_place(_option)]) then null
            else coalesce(_option, _opened)
        end as _option),
        coalesce(_option is null and _stated is not null and regexp_matches(_claim, '{{ astray }}'), false) as is_astray
        from {{ name }}_opened
    )
{%- endmacro %}
