<?xml version="1.0"?>
<!-- A benchmark definition for the memory safety of SV-COMP's tasks. It expects sv-benchmarks beside itself. -->
<benchmark tool=".cairn" timelimit="900 s" memlimit="15 GB" cpuCores="1">
  <option name="--witness">.</option>
  <resultfiles>witness.*</resultfiles>
  <rundefinition name="memsafety">
    <tasks>
      <include>sv-benchmarks/c/*/*.yml</include>
      <propertyfile>sv-benchmarks/c/properties/valid-memsafety.prp</propertyfile>
    </tasks>
  </rundefinition>
  <columns>
    <column title="reason">reason</column>
  </columns>
</benchmark>
