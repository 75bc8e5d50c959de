{# These are dbt macros as well as stored functions, because the seeds are folded before any function is stored. #}

{# In some scripts a mark is a vowel or another consonant, not an accent. #}
{% macro without_accents(text) -%}
    case when regexp_matches({{ text }}, '[\x{900}-\x{109f}\x{1780}-\x{17ff}\x{3040}-\x{30ff}]')
        then nfc_normalize({{ text }}) else nfc_normalize(strip_accents({{ text }})) end
{%- endmacro %}


{# Lower-case text in one spelling: no accents, and ASCII for digits, quotes, dashes and full-width forms. #}
{% macro fold_script(text) -%}
    {%- set plain = 'øłđðıς٫٬。！？：；，、（）％＋＝．।؟،' -%}
    {%- set ascii = 'olddiσ.,.!?:;,,()%+=..?,' -%}
    {%- set digits = '٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯０１２３４５６７８９₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹' -%}
    {%- set wide = 'ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ' -%}
    case when strlen({{ text }}) = length({{ text }}) then {{ text }} else
        list_transform([{{ without_accents(text) }}], lambda bare: case when strlen(bare) = length(bare) then bare else {{ rewrite(
            "case when regexp_matches(bare, '[" ~ plain ~ digits ~ wide ~ "]') then translate("
            ~ "regexp_replace(bare, '[。！？，]', '\\0 ', 'g').regexp_replace('⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+', '^\\0', 'g'), '" ~ plain ~ digits ~ wide ~ "', '"
            ~ ascii ~ '0123456789' * 7 ~ "abcdefghijklmnopqrstuvwxyz') else bare end",
            [('[‘’ʼ´]', "''"), ('[“”„«»]', '"'), ('[‐‑‒–−⁻]', '-'), ('\\p{Zs}', ' '), ('[\\p{Cf}\\x{640}]', '')]
        ) }}.replace('ß', 'ss').replace('æ', 'ae').replace('œ', 'oe').replace('þ', 'th').replace('ﬁ', 'fi')
            .replace('½', ' 1/2').replace('¼', ' 1/4').replace('¾', ' 3/4')
            .replace('×', '*').replace('÷', '/')
        end)[1]
    end
{%- endmacro %}


{% macro without_contractions(text) -%}
    {{ rewrite_if(text, "''|cannot|dont", [
        ("\\bcan(?:''|no)t\\b", 'can not'),
        ("\\bwon''t\\b", 'will not'),
        ("n''t\\b|\\Bnt( know)", ' not\\1'),
        ("\\bi''m\\b", 'i am'),
        ("\\bi''d\\b", 'i would'),
        ("\\b(it|that|there|he|she|what|who)''s\\b", '\\1 is'),
        ("\\blet''s\\b", 'let us'),
    ]) }}
{%- endmacro %}
