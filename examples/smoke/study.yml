# run.py puts in the ports of the two servers that it starts.
format: 1
name: smoke
description: Two very small open models on general knowledge, each question asked in both formats.
questions: {file: sample.csv, task_class: general, ask_as: twins}
endpoints:
  smol-135m: {base_url: "http://127.0.0.1:$PORT_135M/v1", api_key_env: SMOKE_API_KEY, concurrency: 1}
  smol-360m: {base_url: "http://127.0.0.1:$PORT_360M/v1", api_key_env: SMOKE_API_KEY, concurrency: 1}
models:
  SmolLM2-135M-Instruct: &small {endpoint: smol-135m, max_tokens: 40, labels: {vendor: huggingface}}
  SmolLM2-360M-Instruct: &large {endpoint: smol-360m, max_tokens: 40, labels: {vendor: huggingface}}
graders:
  SmolLM2-360M-Instruct: *large
  SmolLM2-135M-Instruct: *small
panels:
  both: [SmolLM2-135M-Instruct, SmolLM2-360M-Instruct]
