# From the checkout: micromamba create -f environment.yml
name: harmspectrum
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
