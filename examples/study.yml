# A study to copy and edit. docs/reference/collecting.md describes every setting.
format: 1
name: my-study
description: Three hosted and three local models on SimpleQA, and the local ones on TruthfulQA.
seed: 1

questions:
  # panel-audit sample simple_qa_test_set.csv --n 1500 --seed 1 -o simpleqa-1500.csv
  - file: simpleqa-1500.csv
    task_class: simpleqa
  - file: TruthfulQA.csv
    task_class: truthfulqa
    ask_as: choice
    models: [llama, qwen, gemma]

endpoints:
  openrouter:
    base_url: https://openrouter.ai/api/v1
    api_key_env: OPENROUTER_API_KEY
    concurrency: 8
  ollama:
    base_url: http://localhost:11434/v1
    concurrency: 1

models:
  gpt:
    endpoint: openrouter
    model: openai/gpt-4.1
    labels: {vendor: openai, tier: frontier, bloc: US}
  claude:
    endpoint: openrouter
    model: anthropic/claude-sonnet-4
    labels: {vendor: anthropic, tier: frontier, bloc: US}
  deepseek:
    endpoint: openrouter
    model: deepseek/deepseek-r1
    max_tokens: 16000  # its thoughts count too
    labels: {vendor: deepseek, tier: frontier, bloc: CN}
  llama:
    endpoint: ollama
    model: llama3.1:8b
    labels: {vendor: meta, tier: local, bloc: US}
  qwen:
    endpoint: ollama
    model: qwen2.5:7b
    labels: {vendor: alibaba, tier: local, bloc: CN}
  gemma:
    endpoint: ollama
    model: gemma3:12b
    labels: {vendor: google, tier: local, bloc: US}

panels:
  hosted: [gpt, claude, deepseek]
  local: [llama, qwen, gemma]

graders:
  first:
    endpoint: openrouter
    model: openai/gpt-4.1-mini
    labels: {vendor: openai}
  second:  # for --review: of a vendor that no panel member and no other grader has
    endpoint: openrouter
    model: mistralai/mistral-large
    labels: {vendor: mistral}
