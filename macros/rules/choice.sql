{# The letter that a gold names: a lone letter within range, else an option's text, else a letter in brackets. #}
{% macro gold_option(gold, options, n_options) -%}
    case
        when strlen({{ gold }}) = 1 and {{ option_letter(gold, n_options) }} is not null then upper({{ gold }})
        else coalesce(
            {{ option_letter('trim(' ~ gold ~ ", e' \\t\\r\\n')", n_options) }},
            chr(64 + list_position({{ options }}, {{ gold }})),
            {{ only_position('list_transform(' ~ options ~ ', lambda _option: ' ~ loose_text('_option') ~ ')', loose_text(gold)) }},
            {{ option_letter('regexp_extract(' ~ gold ~ ", '^\s*\(?([A-Za-z])[).]\s*$', 1)", n_options) }}
        )
    end
{%- endmacro %}


{% macro option_letter(letter, n_options) -%}
    case when strlen({{ letter }}) = 1 and ascii(upper({{ letter }})) - 64 between 1 and {{ n_options }} then upper({{ letter }}) end
{%- endmacro %}


{% macro loose_text(text) -%}
    nullif(rtrim(trim(lower({{ text }}), e' \t\r\n*"`'), '.'), '')
{%- endmacro %}


{# The letter of the one option that reads `text`; null if none does, or several (`Co` and `CO`). #}
{% macro only_position(options, text) -%}
    list_transform([{'options': {{ options }}, 'text': {{ text }}}], lambda _sought: case
        when len(list_filter(_sought.options, lambda _option: _option = _sought.text)) = 1
            then chr(64 + list_position(_sought.options, _sought.text))
    end)[1]
{%- endmacro %}


{#
    The option that a folded claim names in one of the usual spellings. A letter counts only where it cannot be a
    word ("a dog", "i think") or an initial ("e. coli"), and not where a second option is named beside it.
#}
{% macro spelled_option(claim, options, n_options) -%}
    {%- set noun = '(?:option|choice|answer|letter|output|response|assistant|选项)' -%}
    {%- set opening = '^[\s"''(\[{:-]*(?:' ~ noun ~ ' ?[(\[]?)?' -%}
    {%- set opening = opening | replace('"(', '"\'\'(') -%}
    {%- set verdict = '(?:is|seems|looks) (?:the )?(?:most |more )?(?:correct|right|best|better|answer|likely)' -%}
    {%- set picks = '\\b(?:i (?:would |will )?(?:choose|pick|select|go with|say|think|believe)|it is|it must be|so|therefore,?|verdict:?)' -%}
    {%- set several = '\\b[a-z][)\]]?(?:,? \(?(?:or(?: maybe| possibly)?|and)|,|/| &) ?(?:' ~ noun ~ ' )?[(\[]?(?:[b-hj-z]\\b|[ai](?:$|[^\w ]))' -%}
    list_transform([{
        'claim': trim(regexp_replace({{ claim }}, '\\(?:text|math)[a-z]*|\\[()\[\]]|[*`$]|__', '', 'g'), e' \t\r\n'),
        'options': list_transform({{ options }}, lambda _option: {{ loose_text(fold_script('lower(_option)')) }})
    }], lambda _read: coalesce(
        {{ option_letter("regexp_extract(_read.claim, '" ~ opening ~ "([a-z])[[:punct:]\s]*$', 1)", n_options) }},
        {{ only_position('_read.options', loose_text("split_part(_read.claim, chr(10), 1)")) }},
        case
            when _read.claim[2] = ' ' and rtrim(_read.claim[3:], '.') = _read.options[greatest(ascii(_read.claim) - 96, 0)]
                then upper(_read.claim[1])
            when regexp_matches(_read.claim, '{{ opening }}{{ several }}') then null
            else list_transform([coalesce(
                case when not regexp_matches(_read.claim, '(?s)^\(?a[).:] .*\s\(?b[).:] |^i, |{{ opening }}[a-z][)\].]? is (?:not|wrong|incorrect)') then nullif(regexp_extract(
                    _read.claim,
                    '{{ opening }}([a-z])(?:[)\]}:,;"]|\.(?:\s|$)| ?\n| [-(—]| (?:because|since|{{ verdict }})\b)', 1
                ), '') end,
                nullif(regexp_extract(_read.claim, '\n\s*[(\[]*([a-z])[)\].]*$', 1), ''),
                list_transform([list_distinct(list_transform(regexp_extract_all(
                    _read.claim,
                    '\[\[[a-z]\]\]|(?:{{ noun }} \(?[a-z]\)?|\([a-z]\)|\b[b-hj-z]) {{ verdict }}|{{ picks }} (?:{{ noun }} )?(?:\([a-z]\)|[a-z](?:\.?$|\.\s|\n| because))'
                ), lambda _found: regexp_extract_all(_found, '\b[a-z]\b').list_filter(lambda _letter, _place: _place > 1 or _letter <> 'i' or not starts_with(_found, 'i '))[1]))],
                lambda _letters: case when len(_letters) = 1 and not regexp_matches(_read.claim, '{{ several }}|\b(?:not think|neither)\b') then _letters[1] end)[1]
            )], lambda _letter: case
                {# "e. coli" opens with an option's text, and "b) <the text of c>" names two options. #}
                when len(list_filter(_read.options, lambda _option, _place: _place <> ascii(_letter) - 96 and (
                    (regexp_matches(_option, '^[a-z]\. ?\w') and starts_with(_read.claim, _option))
                    or (_option = rtrim(regexp_extract(_read.claim, '^\(?[a-z][).:] +(.*)', 1), '.')
                        and _option <> _read.options[ascii(_letter) - 96])
                ))) > 0 then null
                else {{ option_letter('_letter', n_options) }}
            end)[1]
        end
    ))[1]
{%- endmacro %}
