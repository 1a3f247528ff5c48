{{ reference_totals(ref('int_references__wiki_sums'), by_wiki=false) }}
