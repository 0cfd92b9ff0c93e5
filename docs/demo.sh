#!/bin/sh
# The main job on the bundled example, and then on HPO and GO if their files are in ../shared or ONTOLIKE_DATA.
set -eu

show() {
    printf '\n$ ontolike'
    for word; do case $word in *" "*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac; done
    echo
    ontolike "$@"
}

show compare -i example "Sell online" "Sell by telephone" --explain
show search -i example "Hire an employee" -k 5
show search -i example -g example "Sell online" "Ship by road" -k 3
show matrix -i example -g example web-shop supermarket bank --wide

data="${ONTOLIKE_DATA:-../shared}/data/ontologies"
if [ -d "$data" ]; then
    show search -i "$data/hpo/hp.obo.gz" -g "$data/hpo/phenotype.hpoa.gz" -m lin \
        Seizure Microcephaly "Global developmental delay"
    show matrix -i "$data/go/go-2019-01.obo.gz" -g "$data/go/goa_human-2019-01.gaf.gz" --aspect P -m lin -k 20 \
        -o genes.parquet
fi
