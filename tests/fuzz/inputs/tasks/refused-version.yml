format_version: "2.2"
