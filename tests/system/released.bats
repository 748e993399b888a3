#!/usr/bin/env bats
# What was released keeps working: no flag, variable, JSON field, column or trace param may go.

load ../common

@test "every released name is still there" {
    "$ROOT/tests/system/list-names" "$BUILD" >present
    lost=$(LC_ALL=C comm -23 "$DATA/released-names.txt" present)
    [ -z "$lost" ] || fail "these were released and are gone:" "$lost"
}
