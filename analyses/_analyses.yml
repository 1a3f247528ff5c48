# Each names its marts without the database, so that its compiled SQL also runs in SQL Lab.
analyses:
  - name: pages_that_use_a_template
    description: The pages on which the template Sfn makes the most references; a lookup in a map.
  - name: pages_with_the_most_cite_errors
    description: A worklist for editors, of the pages with the most errors in the newest snapshot.
  - name: subreference_adoption
    description: The share of pages with sub-references, for each wiki and snapshot that has any.
  - name: worst_spinner_builds
    description: The first build of each spinner regression, by how many more clients it hit.
