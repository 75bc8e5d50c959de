seeds:
  - name: rule_words
    description: One row per word and role in the string rules. seeds/rules/README.md says what each role does.
    config:
      column_types: {role: varchar, word: varchar, value: varchar}
    columns:
      - name: role
        description: What the rules do with the word, such as `stop`, `unit` or `synonym`.
      - name: word
        description: One word. Case and accents do not matter.
      - name: value
        description: The word or number that it stands for; null in roles that need none.

  - name: rule_phrases
    description: One row per phrase and role in the string rules. seeds/rules/README.md says what each role does.
    config:
      column_types: {role: varchar, pattern: varchar}
    columns:
      - name: role
        description: What the phrase signals, such as `refusal`, `final_answer` or `asks_year`.
      - name: pattern
        description: >
          Plain words or an RE2 pattern, matched against lower-case text without accents or contractions.
