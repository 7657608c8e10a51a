libtine_a_SOURCES +=
