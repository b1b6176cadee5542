format_version: '2.1'
input_files: list.c
properties:
  - property_file: memsafety.prp
    expected_verdict: false
    subproperty: valid-deref
options:
  language: C
  data_model: LP64
