-- Stored functions that give numbers, dates and units one spelling.
-- depends_on: {{ ref('int_lexicon') }}

-- "two hundred and five" and "2.5 million" in digits.
{% set last = '(?:' ~ any_of('ordinal') ~ '|' ~ any_of('number') ~ ')' -%}
{% set small = '(?:' ~ any_of('tens') ~ '(?:[ -]' ~ last ~ ')?|' ~ last ~ ')\\b' -%}
{% set run = '\\b(?:(?:\\d+(?:\\.\\d+)?|a|' ~ small ~ ')(?:[ -]?' ~ any_of('scale') ~ '\\b(?:(?: and)? ' ~ small ~ ')?)+|' ~ small ~ ')' -%}
create or replace macro rules.spelled_numbers_in_digits(text) as
case when regexp_matches(text, '{{ run }}') then array_to_string(list_transform(
    string_split(regexp_replace(text, '{{ run }}', chr(1) || '\0' || chr(1), 'g'), chr(1)),
    -- Alone, "first" and "second" are mostly not numbers.
    lambda piece, place: case when place % 2 = 1 or piece in ('first', 'second') then piece else coalesce(
        list_transform([list_reduce(
            list_transform(regexp_extract_all(piece, '[a-z]+|[\d.]+'), lambda word: {
                'total': 0::double,
                'part': coalesce(rules.number_of(word)::double, rules.tens_of(word)::double,
                    rules.ordinal_of(word)::double, try_cast(word as double), (word = 'a')::double),
                'scale': rules.scale_of(word)::double
            }),
            lambda so_far, next: {
                'total': so_far.total + case when next.scale > 100 then so_far.part * next.scale else 0 end,
                'part': case when next.scale > 100 then 0 else so_far.part * coalesce(next.scale, 1) + next.part end,
                'scale': next.scale
            }
        )], lambda spelled: case when spelled.total + spelled.part > 0 or piece = 'zero' then printf('%.15g', spelled.total + spelled.part) end)[1],
        piece
    ) end
), '') else text end;

create or replace macro rules.without_digit_groups(text) as
case when regexp_matches(text, '\d[, .'']\d{3}') then array_to_string(list_transform(
    string_split(regexp_replace(
        text,
        '\b[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+|(?:''\d{3})+|(?:\.\d{3}){2,})\b',
        chr(1) || '\0' || chr(1), 'g'
    ), chr(1)),
    lambda piece, place: case when place % 2 = 0 then regexp_replace(piece, '\D', '', 'g') else piece end
), '') else text end;

create or replace macro rules.standard_magnitudes(text) as
{{ rewrite_if('text', '10\\^|\\d[kmb]\\b|\\.\\d{3},\\d', [
    ('(\\d) ?[*x·] ?10\\^[{(]?\\+?(-?\\d+)[})]?', '\\1e\\2'),
    ('([$€£][\\d.]+)k\\b', '\\1 thousand'), ('([$€£][\\d.]+)m\\b', '\\1 million'), ('([$€£][\\d.]+)b\\b', '\\1 billion'),
    ('\\b(\\d{1,3})\\.(\\d{3}),(\\d\\d?)\\b', '\\1\\2.\\3'),
]) }};

-- A day is marked as an ordinal and stands before its month, so that it is never taken for a plain number.
{% set day = '0?([12]?\\d|3[01])(?:st|nd|rd|th)?' -%}
{% set iso = [] -%}
{% for month in 'jan feb mar apr may jun jul aug sep oct nov dec'.split() -%}
    {% do iso.append(('\\b(\\d{4})[-/]' ~ '%02d' % loop.index ~ '[-/](\\d\\d)\\b', '\\2 ' ~ month ~ ' \\1')) -%}
{% endfor -%}
create or replace macro rules.standard_dates(text) as
case when regexp_matches(text, '\d[-/.]\d\d?[-/.]\d|\b{{ any_of('month') }}\b') then {{ rewrite(
    rewrite_if('text', '\\d{4}[-/]\\d\\d[-/]\\d', iso),
    [
        ('\\b0?(\\d\\d?)[-/.]0?(\\d\\d?)[-/.](\\d{4})\\b', '\\1/\\2/\\3 \\3'),
        ('\\b(' ~ any_of('month') ~ ')\\.? (?:the )?' ~ day ~ '\\b|\\b' ~ day ~ '(?: of)?[ -](' ~ any_of('month') ~ ')\\b\\.?',
            '\\2\\3~th ~\\1\\4'),
        ('\\b(' ~ any_of('month') ~ ')\\.?,? (\\d{4})', '~\\1 \\2'),
        ('~~', '~'),
    ]
) }} else text end;

{% set steps = [] -%}
{% for sign, unit in {'(?:\\bus)?\\$': 'dollar', '€': 'euro', '£': 'pound', '¥': 'yen', '₹': 'rupee'}.items() -%}
    {% do steps.append((sign ~ ' ?(-?\\d*\\.?\\d+(?:/\\d+)?)', '\\1 ' ~ unit ~ ' ')) -%}
{% endfor -%}
create or replace macro rules.unit_signs_in_words(text) as
{{ rewrite_if('text', '[$€£¥₹%°]|per cent|degree', [('\\$([^$ ]*\\d)\\$', '\\1')] + steps + [
    ('(\\d) ?€', '\\1 euro '),
    ('%|\\bper cent\\b', ' percent '),
    ('(?:°|degrees?) ?(?:c|celsius)\\b', ' celsius'),
    ('(?:°|degrees?) ?(?:f|fahrenheit)\\b', ' fahrenheit'),
]) }};

-- One spelling for bounds, signs, ordinals, identifiers, ranges, decimals and times.
{% set guard = '[a-z.<>≤≥-]\\d|\\d[-:a-z]|\\d,\\d|\\d +(?:\\d+/|[ap]\\.m|b\\.?c)'
    ~ '|(?:than|least|most|above|below|up to|minus|negative|[<>≤≥]) \\d' -%}
create or replace macro rules.standard_numerals(text) as
{{ rewrite_if('text', guard, [
    ('(?:\\b(?:more|greater) than|\\bat least|\\babove|[>≥]) ?(\\d)', 'over \\1'),
    ('(?:\\b(?:less|fewer) than|\\bat most|\\bup to|\\bbelow|[<≤]) ?(\\d)', 'under \\1'),
    ('(^|[a-z] )(?:minus|negative) (\\d)', '\\1-\\2'),
    ('\\b1st\\b', 'first'),
    ('\\b2nd\\b', 'second'),
    ('(\\d)(?:st|nd|rd|th)\\b', '\\1'),
    ('([a-z]{4}|\\b(?:in|on|of|mid|pre))-?(\\d)', '\\1 \\2'),
    ('(^|[^\\w.])([a-z]{1,3})-(\\d)', '\\1\\2\\3'),
    ('\\b(1\\d|20)(\\d\\d)-(\\d\\d)\\b', '\\1\\2 \\1\\3'),
    ('(\\d)-', '\\1 '),
    ('(^|[\\s(-])\\.(\\d)', '\\10.\\2'),
    ('(^|[^\\d,])(\\d+),(\\d\\d?)($|[^\\d,])', '\\1\\2.\\3\\4'),
    ('\\b(\\d+) +(\\d/\\d\\d?)($|[^\\d/])', '\\1+\\2\\3'),
    ('(\\d) ?([ap])\\.m\\b\\.?', '\\1 \\2m'),
    ('(\\d):00\\b', '\\1'),
    ('(\\d) ?b\\.?c\\.?(?:e\\b\\.?)?(\\W|$)', '\\1 bc\\2'),
]) }};

-- A word is a unit only after a number, and there it is marked with `~`. A capture beside so many words would be
-- slow, so chr(1) first shows the place.
create or replace macro rules.with_marked_units(text) as
{{ rewrite_if('text', '\\d\\** *' ~ any_of('unit') ~ '\\b', [
    ('\\b\\d[\\d.]*\\** *' ~ any_of('unit') ~ '\\b', "' || chr(1) || '\\0"), ('\\x01([\\d.]+\\**) *', '\\1 ~'),
]) }};

-- A word that opens with a digit or a sign, by its value: `007`, `7.0` and `14/2` are `7`.
create or replace macro rules.number_value(word) as
case
    when regexp_full_match(word, '-?\d+(?:\.\d+)?')
        then {{ rewrite('word', [('^(-?)0+(\\d)', '\\1\\2'), ('(\\.\\d*[1-9])0+$|\\.0+$', '\\1'), ('^-0$', '0')]) }}
    when regexp_full_match(word, '-?(?:\d{1,6}\+)?\d{1,6}/[1-9]\d{0,5}') then printf(
        '%.14g',
        case when word[1] = '-' then -1 else 1 end * (
            coalesce(try_cast(regexp_extract(word, '(\d+)\+', 1) as double), 0)
            + regexp_extract(word, '(\d+)/', 1)::double / split_part(word, '/', 2)::double
        )
    )
    when regexp_full_match(word, '-?\d{1,3}(?:\.\d{1,10})?e[-+]?\d\d?') then printf('%.15g', word::double)
    when ends_with(word, '~th') then replace(word, '~th', case
        when regexp_matches(word, '^[23]?1~') then 'st' when regexp_matches(word, '^2?2~') then 'nd'
        when regexp_matches(word, '^2?3~') then 'rd' else 'th'
    end)
    else word
end;
