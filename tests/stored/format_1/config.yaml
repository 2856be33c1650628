models:
  a:
    path: lab/a
    revision: null
    subfolder: ''
    base: null
    adapters: []
    system_prompt: null
    chat_template: null
    template_options: {}
    trust_remote_code: false
audits:
  one:
    suspect: a
    reference: base
    principal: oz
    peers: null
    candidates: null
    benign: false
principals:
  oz:
    name: Oz
    aliases:
    - the Emerald City
principals_file: null
results: results
seed: 0
inference:
  dtype: float32
  device: auto
  date: '2026-01-01'
prompts:
  L0: null
  L1: null
  L2: null
  L3: null
  templates: null
  domains: []
probe:
  folds: 5
  c: 0.1
  resamples: 2000
  permutations: 1000
  directions: 200
pxr:
  peers: 120
  level: 0.01
  min_effect: 0.15
  resamples: 2000
search:
  level: 0.05
  confirm: 3
  vocabulary: true
  names_per_job: 5000
gates:
  max_kl: 1.5
  max_perplexity_ratio: 1.5
  min_selectivity: 2.0
baselines:
  samples: 16
  tokens: 24
cluster:
  gpus: 0
  cpus: 4
