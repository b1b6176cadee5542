format_version: "2.1"
input_files: ["null", "nul*"]
additional_information: {a: b}
properties:
  - property_file: a.prp
options:
  language: C
  data_model: LP64
