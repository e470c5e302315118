#!/usr/bin/env bash
# The runs that wrote these checkpoints, with the first release of whowins as $1. Never write them again with a later release.
set -euo pipefail
cd "$(dirname "$0")"
whowins=$1

# table FILE GAME COLUMNS TO...: one run after another on the same file.
table() {
  local file=$1 game=$2 columns=$3
  shift 3
  for to in "$@"; do
    "$whowins" table "$game" --to "$to" --columns "$columns" --summary --checkpoint "$file.values" >/dev/null
  done
}

table squares-outcomes squares.game outcome 3000
table squares-grundy squares.game grundy 1000
table squares-wrong-end squares.game grundy 160
table squares-wrong-middle squares.game grundy 160 1500
table takes-wrong-middle take:2,1000 grundy 990 1300
table late-take-grundy late-take.game grundy 290
table digits-outcomes digits.game outcome 3000
table digits-plies digits.game plies 300
table digits-grundy digits.game grundy 300
table no-repeat-outcomes no-repeat.game outcome 100
table hundreds-outcomes hundreds.game outcome 300
table partisan-plies partisan.game plies 150
table officers-table 0.6 grundy 700
table unequal-table unequal.game grundy 300
"$whowins" table partisan.game --misere --set m=4 --to 500 --summary --checkpoint partisan-misere.values >/dev/null
"$whowins" prove 0.77 --grundy --checkpoint kayles-prove.values >/dev/null
