/* Text files that are compiled in. A local.mk adds one with `embedded_files += PATH`. */
#pragma once

struct resource {
    const char *path; /* in the source tree, such as "themes/default.ini" */
    const char *text;
};

/* In the order of embedded_files, and ended by a NULL path. */
extern const struct resource resources[];
