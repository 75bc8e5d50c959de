{# The letter that a gold names: a lone letter within range, else an option's text, else a letter in brackets. #}
{% macro gold_option(gold, options, n_options) -%}
    {%- set loose_options = 'list_transform(' ~ options ~ ', lambda _option: ' ~ loose_text('_option') ~ ')' -%}
    coalesce(
        {{ exact_option(gold, options, n_options) }},
        {{ option_letter(loose_text(gold), n_options) }},
        {{ only_option(loose_options, loose_text(gold)) }},
        {{ option_letter('regexp_extract(' ~ gold ~ ", '^\\s*\\(?([A-Za-z])\\)\\s*$', 1)", n_options) }}
    )
{%- endmacro %}


{% macro exact_option(text, options, n_options) -%}
    coalesce({{ option_letter(text, n_options) }}, chr(64 + list_position({{ options }}, nullif({{ text }}, ''))))
{%- endmacro %}


{% macro option_letter(letter, n_options) -%}
    case when strlen({{ letter }}) = 1 and ascii(upper({{ letter }})) - 64 between 1 and {{ n_options }}
        then upper({{ letter }})
    end
{%- endmacro %}


{% macro loose_text(text) -%}
    nullif(regexp_replace(lower({{ text }}), '^[\s*"`]+|[\s*"`.]+$', '', 'g'), '')
{%- endmacro %}


{# The letter of the one option that reads `text`; null if none does, or several (`Co` and `CO`). #}
{% macro only_option(options, text) -%}
    case when list_position({{ options }}, {{ text }}) + list_position(list_reverse({{ options }}), {{ text }}) = len({{ options }}) + 1
        and {{ text }} is not null then chr(64 + list_position({{ options }}, {{ text }}))
    end
{%- endmacro %}


{#
    The option whose text opens `claim` before a reason ("pass - looks good") or ends it as a plain statement
    ("12 times 12 is 144"), if the claim names no other. A mere mention is no choice: "does not pass".
#}
{% macro stated_option(claim, options) -%}
    {%- set opening = '^(?:(yes|no|true|false),|([^\\n]+?)(?:[.;:!]\\s|\\s*\\n| \\(| - \\D| ?—| because ))' -%}
    {%- set closing = '(?s)^.*(?:\\b(?:is|are|was|equals) |= ?)(\\d|[^\\n]{2,}?)[.!]?$' -%}
    {%- set doubt = '\\b(?:not|no|never|neither|nor|or|if|unless|whether|wrong|incorrect|false|except|least|doubt|unlikely)\\b.* |\\?' -%}
    {%- set words = "' ' || translate(%s, e'.,;:!?()\"/=\\n', '            ') || ' '" -%}
    case when len(list_filter({{ options }}, lambda option: contains({{ words | format(claim) }}, {{ words | format('option') }}))) = 1
        then list_transform([
            if(regexp_matches({{ claim }}, '(?s){{ doubt }}'), '', regexp_extract({{ claim }}, '{{ closing }}', 1)),
            regexp_extract({{ claim }}, '{{ opening }}', 1) || regexp_extract({{ claim }}, '{{ opening }}', 2)
        ], lambda said: chr(64 + list_position({{ options }}, nullif(said, '')))).list_any_value()
    end
{%- endmacro %}


{#
    `name` holds `source` with `_option` read from `_claim`, in one of the usual spellings. A letter counts only
    where it cannot be a word ("a dog", "i think") or an initial ("e. coli"), and not beside a second option.
#}
{% macro choice_steps(name, source, lexicon) -%}
    {%- set noun = lexicon.option_noun -%}
    {%- set opening = "^[\\s\"''(\\[{:-]*(?:" ~ noun ~ " ?[(\\[]?)?" -%}
    {%- set several = '\\b[a-z][)\\]]?(?:,? \\(?(?:or(?: maybe| possibly)?|and)|,|/| &) ?(?:' ~ noun ~ ' )?[(\\[]?'
        ~ '(?:[b-hj-z]\\b|[ai](?:$|[^\\w ]))' -%}
    {%- set no_choice = '(?s)^\\(?a[).:] .*\\s\\(?b[).:] |^i, |' ~ opening ~ '[a-z][)\\].]? is (?:not|wrong|incorrect)' -%}
    {%- set leading = opening ~ '([a-z])(?:[)\\]}:,;"]|\\.(?:\\s|$)| ?\\n| [-(—]| (?:because|since)\\b| ' ~ lexicon.praise ~ ')' -%}
    {%- set trailing = '\\n\\s*[(\\[]*([a-z])[)\\].]*$' -%}
    {%- set in_passing = '\\[\\[[a-z]\\]\\]|(?:' ~ noun ~ ' \\(?[a-z]\\)?|\\([a-z]\\)|\\b[b-hj-z]) ' ~ lexicon.praise
        ~ '|' ~ lexicon.pick ~ ',? (?:' ~ noun ~ ' )?(?:\\([a-z]\\)|[a-z](?:\\.?$|\\.\\s|\\n| because))' -%}
    {{ name }}_bare as (
        select * replace (regexp_replace(_claim, '\\(?:text|math)[a-z]*|\\[()\[\]]|[*`$]|__|^\s+|\s+$', '', 'g') as _claim)
        from {{ source }}
    ),
    {{ name }}_named as (
        select * replace (coalesce(_option, case when _claim is not null then coalesce(
            {{ option_letter("regexp_extract(_claim, '" ~ opening ~ "([a-z])[[:punct:]\\s]*$', 1)", '_n_options') }},
            {{ only_option('_loose_options', loose_text('split_part(_claim, chr(10), 1)')) }},
            case when contains(_claim, 'verdict') then chr(64 + list_position(_loose_options, nullif(
                regexp_extract(_claim, '(?s)^.*\bverdict ?:\s*([^\n]+?)(?:[.!;]?$|[.!;]\s|\s*\n| - | \(| ?—| because )', 1), ''
            ))) end,
            case when _claim[2] = ' ' and rtrim(_claim[3:], '.') = _loose_options[greatest(ascii(_claim) - 96, 0)]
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
        select * exclude (_claim, _letters, _loose_options) replace (coalesce(_option, case
            when len(_letters) = 0 then {{ stated_option('_claim', '_loose_options') }}
            when len(_letters) is distinct from 1 then null
            {# "e. coli is" opens with an option's text, and "b) <the text of c>" names two options. #}
            when len(list_filter(_loose_options, lambda option: option <> _loose_options[ascii(_letters[1]) - 96] and (
                (option[2] = '.' and starts_with(_claim, option))
                or (_claim[2:4] similar to '.?[).:] .?' and option = trim(_claim[4:], ' .'))
            ))) > 0 then null
            else {{ option_letter('_letters[1]', '_n_options') }}
        end) as _option)
        from {{ name }}_lettered
    )
{%- endmacro %}
