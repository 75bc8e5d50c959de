-- A text as it reads, whatever spacing, line ends and Unicode form it was saved with.
create macro plain(text) as trim(regexp_replace(nfc_normalize(text), '[\s\pZ]+', ' ', 'g'))
