# From the project's root: micromamba create -f environment.yml && pip install .
# Snakemake is not on conda-forge, so it comes through pip with the model libraries.
name: loyallens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - snakemake>=9.27
      - torch>=2.13
      - transformers>=5.27
      - peft>=0.22
