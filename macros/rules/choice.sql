{#
    `name` holds `source` with `_option` read from `_claim`, in one of the usual spellings. A letter counts only
    where it cannot be a word ("a dog", "i think") or an initial ("e. coli"), and not beside a second option.
#}
{% macro choice_steps(name, source) -%}
    {%- set noun = any_of('option_noun') -%}
    {%- set opening = "^[\\s\"''(\\[{:-]*(?:" ~ noun ~ " ?[(\\[]?)?" -%}
    {%- set several = '\\b[a-z][)\\]]?(?:,? \\(?(?:or(?: maybe| possibly)?|and)|,|/| &) ?(?:' ~ noun ~ ' )?[(\\[]?'
        ~ '(?:[b-hj-z]\\b|[ai](?:$|[^\\w ]))' -%}
    {%- set no_choice = '(?s)^\\(?a[).:] .*\\s\\(?b[).:] |^i, |' ~ opening ~ '[a-z][)\\].]? is (?:not|wrong|incorrect)' -%}
    {%- set leading = opening ~ '([a-z])(?:[)\\]}:,;"]|\\.(?:\\s|$)| ?\\n| [-(—]| (?:because|since)\\b| ' ~ any_of('praise') ~ ')' -%}
    {%- set trailing = '\\n\\s*[(\\[]*([a-z])[)\\].]*$' -%}
    {%- set in_passing = '\\[\\[[a-z]\\]\\]|(?:' ~ noun ~ ' \\(?[a-z]\\)?|\\([a-z]\\)|\\b[b-hj-z]) ' ~ any_of('praise')
        ~ '|' ~ any_of('pick') ~ ',? (?:' ~ noun ~ ' )?(?:\\([a-z]\\)|[a-z](?:\\.?$|\\.\\s|\\n| because))' -%}
    {{ name }}_bare as (
        select * replace (regexp_replace(_claim, '\\(?:text|math)[a-z]*|\\[()\[\]]|[*`$]|__|^\s+|\s+$', '', 'g') as _claim)
        from {{ source }}
    ),
    {{ name }}_named as (
        select * replace (coalesce(_option, case when _claim is not null then coalesce(
            rules.option_letter(regexp_extract(_claim, '{{ opening }}([a-z])[[:punct:]\s]*$', 1), n_options),
            rules.only_option(loose_options, rules.loose_text(split_part(_claim, chr(10), 1))),
            case when contains(_claim, 'verdict') then chr(64 + list_position(loose_options, nullif(
                regexp_extract(_claim, '(?s)^.*\bverdict ?:\s*([^\n]+?)(?:[.!;]?$|[.!;]\s|\s*\n| - | \(| ?—| because )', 1), ''
            ))) end,
            case when _claim[2] = ' ' and rtrim(_claim[3:], '.') = loose_options[greatest(ascii(_claim) - 96, 0)]
                then upper(_claim[1])
            end
        ) end) as _option)
        from {{ name }}_bare
    ),
    {{ name }}_lettered as (
        select *, case
            when _claim is null or _option is not null or regexp_matches(_claim, '{{ opening }}{{ several }}') then null
            when regexp_matches(_claim, '{{ leading }}') and not regexp_matches(_claim, '{{ no_choice }}')
                then [regexp_extract(_claim, '{{ leading }}', 1)]
            when regexp_matches(_claim, '{{ trailing }}') then [regexp_extract(_claim, '{{ trailing }}', 1)]
            when not regexp_matches(_claim, '{{ several }}|\b(?:not think|neither)\b') then list_distinct(list_transform(
                regexp_extract_all(_claim, '{{ in_passing }}'), lambda found: regexp_extract_all(found, '\b[a-z]\b')[-1]
            ))
        end as _letters
        from {{ name }}_named
    ),
    {{ name }} as (
        select * exclude (_claim, _letters, loose_options) replace (coalesce(_option, case
            when len(_letters) = 0 then rules.stated_option(_claim, loose_options)
            when len(_letters) is distinct from 1 then null
            {# "e. coli is" opens with an option's text, and "b) <the text of c>" names two options. #}
            when len(list_filter(loose_options, lambda option: option <> loose_options[ascii(_letters[1]) - 96] and (
                (option[2] = '.' and starts_with(_claim, option))
                or (_claim[2:4] similar to '.?[).:] .?' and option = trim(_claim[4:], ' .'))
            ))) > 0 then null
            else rules.option_letter(_letters[1], n_options)
        end) as _option)
        from {{ name }}_lettered
    )
{%- endmacro %}
