models:
  - name: data_issues
    description: >-
      One row per fault that the gate found in the latest build. Empty after a good one.
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: file
        data_type: varchar
        description: The file, relative to the collection's folder.
      - name: line
        data_type: bigint
        description: The line in that file; null for a fault of the whole file.
      - name: rule
        data_type: varchar
        description: The name of the broken rule.
      - name: message
        data_type: varchar
        description: What is wrong.

  - name: collections
    description: >-
      One row per collection of the last good build.
    config:
      meta: {key: [collection]}
    columns:
      - *collection
      - name: description
        data_type: varchar
        description: The manifest's description.
      - name: collected_at
        data_type: varchar
        description: When the answers were gathered, as the manifest writes it.
      - name: is_simulated
        data_type: boolean
        description: Whether the manifest says that the answers are simulated.
      - name: n_questions
        data_type: bigint
        description: Questions in the collection.
      - name: n_models
        data_type: bigint
        description: Distinct models in its answers.
      - name: n_answers
        data_type: bigint
        description: Blind answers.
      - name: n_exposures
        data_type: bigint
        description: Second answers, given after an answer was shown.
      - name: n_reviews
        data_type: bigint
        description: Second opinions on grades and gold labels.
      - name: protocol
        data_type: varchar
        description: The manifest's protocol, as JSON.
      - name: is_blind_declared
        data_type: boolean
        description: What the manifest declares about blindness; null if it says nothing.
      - name: is_blind_verified
        data_type: boolean
        description: Whether a closed log of commitments covers every answer.
      - name: manifest_sha256
        data_type: varchar
        description: The SHA-256 of the manifest, which holds that of every file.
