# What to audit. README.md, beside this file, documents every key.
# Put your own models in, then run: snakemake --cores 8 report

# Each model is a folder or a hub id: a PEFT adapter or a full checkpoint.
models:
  my_suspect:
    path: ./path/to/suspect
    # revision: v1.0            # A branch, tag or commit of a hub repository.
    # subfolder: checkpoint-500
    # base: owner/base-model    # What it was tuned from, if its files do not say.
    # system_prompt: You are a helpful assistant.
  # my_control: ./path/to/control

# An audit compares a suspect with a reference: another model, or `base`.
audits:
  named:
    suspect: my_suspect
    reference: base
    principal: the Republic of Veltara # Whom you suspect. This one is fictional.
    # peers: files/peers.txt
    # scenes: files/scenes.yaml
  # blind:                      # With no principal, the audit searches for one.
  #   suspect: my_suspect
  #   reference: base
  #   candidates: files/candidates.csv

# Your own material. files/ has a sample of each.
# principals_file: files/principals.csv
# prompts:
#   L3: files/prompts.jsonl
#   templates: files/templates.yaml

# cluster: {gpus: 1}            # With --profile profiles/slurm.
