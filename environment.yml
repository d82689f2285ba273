# Python comes from conda-forge. The libraries are those of pyproject.toml, at the versions in constraints.txt.
name: autograder
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
