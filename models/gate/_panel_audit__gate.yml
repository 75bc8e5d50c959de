models:
  - name: data_issues
    description: >-
      One row per fault that the gate found in the latest build. Empty after a good one.
    config:
      contract: {enforced: true}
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
      One row per collection that the warehouse holds.
    config:
      contract: {enforced: true}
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
      - name: has_random_labels
        data_type: boolean
        description: Whether the manifest states that the labelled items were drawn at random, wherever they lie.

  - name: collection_builds
    description: >-
      One row per collection: when it was built, by which method and with which variables.
    config:
      contract: {enforced: true}
      meta: {key: [collection]}
    columns:
      - name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: built_at
        data_type: timestamp
        description: When its rows were made, in UTC. Null where that is not known.
      - name: method
        data_type: varchar
        description: >-
          The method's hash, as in build_info. Null where its tables were changed since, or rebuilt in part.
      - name: is_outdated
        data_type: boolean
        description: >-
          Whether that is not the method of the warehouse's latest build. Its figures may then be ones that
          have since been corrected, and newer columns and tables lack it. Build it again before you rely on
          it.
      - name: variables
        data_type: json
        description: The variables, by name.
      - name: versions
        data_type: json
        description: The versions of panel-audit, Python and the libraries that compute.

  - name: build_info
    description: >-
      One row per fact about the build: the method's hash, versions, variables and the inputs' hashes.
      Two builds with the same rows have the same figures.
    config:
      contract: {enforced: true}
      meta: {key: [kind, collection, name]}
    columns:
      - name: kind
        data_type: varchar
        description: "`method`, `version`, `variable` or `input`."
      - name: collection
        data_type: varchar
        description: The collection that the fact is about. Null where it holds for all, and is no input.
      - name: name
        data_type: varchar
        description: >-
          The package, the variable, or the input's path in its collection. For the method: `sql`, `seeds`,
          `statistics`, and `method` for the three together.
      - name: value
        data_type: varchar
        description: >-
          The version, the variable's value as JSON, or a SHA-256. An input's is of its stored bytes. The
          method's changes with a definition, and not with a comment or the layout.
