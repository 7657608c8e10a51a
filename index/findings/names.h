/* The texts and sites that one run of a rule has asked its context for. */
#pragma once

struct names *names_new(void);
void names_free(struct names *names);
