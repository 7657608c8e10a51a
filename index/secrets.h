/* Hides what looks like a credential in text that the program shows without being asked for it. */
#pragma once

#define SECRET_MASK "********"

/*
 * A copy of a command line, a URL or any other text, with SECRET_MASK in place of the values of
 * options named like credentials, of passwords in URLs and of well-known kinds of token. NULL for
 * NULL.
 */
char *secrets_mask(const char *text);

/* The same for the value of a variable, property or flag: all of it goes if `name` calls for it. */
char *secrets_mask_named(const char *name, const char *value);
