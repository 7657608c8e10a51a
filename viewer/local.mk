include viewer/commands/local.mk
include viewer/output/local.mk
include viewer/screen/local.mk
include viewer/user/local.mk
