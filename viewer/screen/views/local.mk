libtine_a_SOURCES += \
	viewer/screen/views/events.c viewer/screen/views/events.h \
	viewer/screen/views/events/cells.c viewer/screen/views/events/cells.h \
	viewer/screen/views/events/choose.c viewer/screen/views/events/choose.h \
	viewer/screen/views/events/details.c viewer/screen/views/events/details.h \
	viewer/screen/views/events/empty.c viewer/screen/views/events/empty.h \
	viewer/screen/views/events/grouped.c viewer/screen/views/events/grouped.h \
	viewer/screen/views/events/lines.c viewer/screen/views/events/lines.h \
	viewer/screen/views/events/rows.c viewer/screen/views/events/rows.h \
	viewer/screen/views/events/saved.c viewer/screen/views/events/saved.h \
	viewer/screen/views/events/state.c viewer/screen/views/events/state.h \
	viewer/screen/views/events/tabulate.c viewer/screen/views/events/tabulate.h \
	viewer/screen/views/events/types.c viewer/screen/views/events/types.h \
	viewer/screen/views/events/window.c viewer/screen/views/events/window.h \
	viewer/screen/views/flame.c viewer/screen/views/flame.h \
	viewer/screen/views/flame/boxes.c viewer/screen/views/flame/boxes.h \
	viewer/screen/views/flame/calls_pane.c \
	viewer/screen/views/flame/choices.c viewer/screen/views/flame/choices.h \
	viewer/screen/views/flame/graph.c viewer/screen/views/flame/graph.h \
	viewer/screen/views/flame/graph_pane.c viewer/screen/views/flame/graph_pane.h \
	viewer/screen/views/flame/heat_pane.c viewer/screen/views/flame/heat_pane.h \
	viewer/screen/views/flame/methods_pane.c \
	viewer/screen/views/flame/names.c viewer/screen/views/flame/names.h \
	viewer/screen/views/flame/questions.c viewer/screen/views/flame/questions.h \
	viewer/screen/views/flame/saved.c viewer/screen/views/flame/saved.h \
	viewer/screen/views/flame/state.h \
	viewer/screen/views/flame/subject.c viewer/screen/views/flame/subject.h \
	viewer/screen/views/flame/tables.h \
	viewer/screen/views/flame/tabulate.c viewer/screen/views/flame/tabulate.h \
	viewer/screen/views/lanes/lane_list.c viewer/screen/views/lanes/lane_list.h \
	viewer/screen/views/lanes/lanes.c viewer/screen/views/lanes/lanes.h \
	viewer/screen/views/memory.c viewer/screen/views/memory.h \
	viewer/screen/views/memory/chart.c viewer/screen/views/memory/chart.h \
	viewer/screen/views/memory/history.c viewer/screen/views/memory/history.h \
	viewer/screen/views/memory/list_old.c \
	viewer/screen/views/memory/list_usage.c \
	viewer/screen/views/memory/listing.c viewer/screen/views/memory/listing.h \
	viewer/screen/views/memory/objects.c viewer/screen/views/memory/objects.h \
	viewer/screen/views/memory/page.c viewer/screen/views/memory/page.h \
	viewer/screen/views/memory/sampled.c viewer/screen/views/memory/sampled.h \
	viewer/screen/views/memory/sheets.c viewer/screen/views/memory/sheets.h \
	viewer/screen/views/overview.c viewer/screen/views/overview.h \
	viewer/screen/views/overview/cards.c viewer/screen/views/overview/cards.h \
	viewer/screen/views/overview/identity.c viewer/screen/views/overview/identity.h \
	viewer/screen/views/query.c viewer/screen/views/query.h \
	viewer/screen/views/query/draw.c \
	viewer/screen/views/query/editor.c \
	viewer/screen/views/query/pickers.c \
	viewer/screen/views/query/rows.c viewer/screen/views/query/rows.h \
	viewer/screen/views/query/state.h \
	viewer/screen/views/safepoints.c viewer/screen/views/safepoints.h \
	viewer/screen/views/safepoints/card.c viewer/screen/views/safepoints/card.h \
	viewer/screen/views/safepoints/chart.c viewer/screen/views/safepoints/chart.h \
	viewer/screen/views/safepoints/page.c viewer/screen/views/safepoints/page.h \
	viewer/screen/views/safepoints/panes.c viewer/screen/views/safepoints/panes.h \
	viewer/screen/views/safepoints/phases.c viewer/screen/views/safepoints/phases.h \
	viewer/screen/views/safepoints/state.c viewer/screen/views/safepoints/state.h \
	viewer/screen/views/safepoints/tabulate.c viewer/screen/views/safepoints/tabulate.h \
	viewer/screen/views/threads.c viewer/screen/views/threads.h \
	viewer/screen/views/threads/tabulate.c viewer/screen/views/threads/tabulate.h \
	viewer/screen/views/timeline.c viewer/screen/views/timeline.h \
	viewer/screen/views/timeline/draw.c \
	viewer/screen/views/timeline/event_card.c viewer/screen/views/timeline/event_card.h \
	viewer/screen/views/timeline/oscilloscope.c viewer/screen/views/timeline/oscilloscope.h \
	viewer/screen/views/timeline/oscilloscope_draw.c \
	viewer/screen/views/timeline/questions.c viewer/screen/views/timeline/questions.h \
	viewer/screen/views/timeline/state.h
