# conda env create -f environment.yml, from the checkout.
name: mojlib
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - bubblewrap
  - libseccomp
  - gcc
  - gxx
  - openjdk
  - font-ttf-noto-cjk # for Chinese in PDFs
  - pip
  - pip: # conda-forge's duckdb and voila lag behind
      - .[all]
