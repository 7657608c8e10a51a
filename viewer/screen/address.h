/* The command line that opens the viewer as it is now, and the reading of its --set options. */
#pragma once

#include "viewer/screen/app.h"

/* Quoted for a POSIX shell. NULL if the chosen threads would make it too long. */
char *address_of_screen(const struct app *app, GError **error);

/* `lines` are KEY=VALUE, and must be settings of the view. Both may be NULL for none. */
GKeyFile *address_read_state(const struct view_ops *view, const char *lines, GError **error);

/* Sets `feedlets` to the state's chosen threads, if it has any. */
bool address_read_threads(GKeyFile *state, const struct snapshot *snapshot, GArray **feedlets,
                          GError **error);

/* Gives the current view, the cursor and the chosen threads what the state says. */
bool address_apply(struct app *app, GKeyFile *state, GError **error);

/* As --from takes it, exactly. `offset` is not negative. Free it with g_free(). */
char *spell_offset(const struct time_style *style, int64_t offset);

/* As --events takes them; NULL for all. Free it with g_free(). */
char *spell_chosen_types(const struct focus *focus);
