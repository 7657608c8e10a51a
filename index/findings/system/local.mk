libtine_a_SOURCES += \
	index/findings/system/busy_host.c \
	index/findings/system/class_loading.c \
	index/findings/system/code_cache.c \
	index/findings/system/context_switches.c \
	index/findings/system/cpu_load.c \
	index/findings/system/cpu_throttling.c \
	index/findings/system/deoptimization.c \
	index/findings/system/fatal_error.c \
	index/findings/system/flags.c \
	index/findings/system/lost_data.c \
	index/findings/system/memory_pressure.c \
	index/findings/system/missing_events.c \
	index/findings/system/rules.c \
	index/findings/system/rules.h \
	index/findings/system/secrets.c \
	index/findings/system/truncated_stacks.c
