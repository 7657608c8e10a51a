/* Files that people take for traces, or that lie beside them. */
#pragma once

#include "parser/source.h"

/* What the file seems to be and what reads that, for a message; NULL if it is not known. */
const char *foreign_refusal(struct source *source);

/* Whether it is known, and is no text. Much the quicker of the two. */
bool foreign_is_binary(struct source *source);
