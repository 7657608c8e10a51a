/* Files that people take for traces, or that lie beside them. */
#pragma once

#include "parser/source.h"

struct foreign {
    const char *refusal; /* what it seems to be, and what to do; NULL if it is not known */
    bool is_binary;      /* so no log is mixed into it */
};

/* Goes by the first bytes. */
struct foreign foreign_identify(struct source *source);
