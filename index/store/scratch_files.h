/* Makes SQLite keep what it writes in scratch files, which outlast a full disk. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

/* The VFS for a database in an existing, empty file that no other connection uses. */
#define DRAFT_VFS "tine-draft"

/* Registers that VFS. Later connections also keep their temporary data in scratch files. */
void scratch_files_install(void);

/* For a connection of DRAFT_VFS: whether its data has had to leave the file that was named. */
bool scratch_files_has_moved(sqlite3 *database);
