# `panel-audit check --print-defaults` lists every setting.
version: 1

fitness:
  error_answers: {error: 0.1}

require:
  - "consensus_error: n_unanimous_wrong / n_questions <= 0.05"
