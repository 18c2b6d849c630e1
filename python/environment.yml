# What ./dev builds the wheels with and tests the package in.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - scikit-build-core
  - numpy
  - scikit-learn=1.9 # its estimator checks change from release to release
  - pandas
  - pillow
  - pyarrow
  - pytest
  - mypy
