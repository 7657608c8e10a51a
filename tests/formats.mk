# Tests, as in local.mk.
