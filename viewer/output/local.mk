libtine_a_SOURCES += \
	viewer/output/change_rows.c viewer/output/change_rows.h \
	viewer/output/change_text.c viewer/output/change_text.h \
	viewer/output/delimited.c viewer/output/delimited.h \
	viewer/output/event_json.c viewer/output/event_json.h \
	viewer/output/event_text.c viewer/output/event_text.h \
	viewer/output/finding_text.c viewer/output/finding_text.h \
	viewer/output/iso_time.c viewer/output/iso_time.h \
	viewer/output/java_names.c viewer/output/java_names.h \
	viewer/output/listing.c viewer/output/listing.h \
	viewer/output/message.c viewer/output/message.h \
	viewer/output/output.c viewer/output/output.h \
	viewer/output/output_file.c viewer/output/output_file.h \
	viewer/output/printer.c viewer/output/printer.h \
	viewer/output/progress_bar.c viewer/output/progress_bar.h \
	viewer/output/result.c viewer/output/result.h \
	viewer/output/safe_text.c viewer/output/safe_text.h \
	viewer/output/shell.h \
	viewer/output/tabulation.c viewer/output/tabulation.h \
	viewer/output/text_table.c viewer/output/text_table.h \
	viewer/output/units.c viewer/output/units.h
