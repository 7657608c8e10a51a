/*
 * The file of -o. It is written under another name and renamed when whole, so a failure or a
 * signal leaves whatever was there before. There is one at a time.
 */
#pragma once

#include "parser/error.h"

struct output_file {
    char *name; /* as the user gave it */
    int descriptor;
    /* These are NULL for a device or a pipe, which is written to directly. */
    char *target, *folder; /* with links resolved */
    char *draft;           /* NULL again once it is kept */
    bool is_nameless;      /* the draft gets that name only when it is whole */
};

/* Fails if `path` is one of the TRACE operands `inputs`, by any name, or lies inside one. */
struct output_file *output_file_open(const char *path, const char *const *inputs, GError **error);
bool output_file_keep(struct output_file *file, GError **error);

/* Removes the draft, unless it was kept. */
void output_file_close(struct output_file *file);

/* True for NULL, "-", and names such as /dev/stdout, whose file may be open for appending. */
bool names_standard_output(const char *path);

/* Fails if the shell has sent standard output to one of the inputs. */
bool standard_output_spares(const char *const *inputs, GError **error);
