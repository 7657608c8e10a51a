/* What the ways of printing whole events share: limits, and a cache of printed constants. */
#pragma once

#include "index/query/walk.h"
#include "index/text/append.h"
#include "parser/id_table.h"
#include "viewer/output/iso_time.h"
#include "viewer/output/units.h"

struct printer {
    GString *out;
    struct constants *constants;
    struct time_style time_style; /* follows the chunk of the latest event */
    struct iso_minute minute;
    unsigned stack_depth;
    bool is_one_line; /* for JSON */

    size_t event_start; /* in `out` */
    uint64_t omissions; /* how often a limit has applied */

    GHashTable *openings_by_layout;     /* GStrv: the text that all its events share */
    struct id_table offset_by_constant; /* (id, depth) to the offset in `printed`, plus 1 */
    GString *printed;                   /* for each constant, a uint32_t length and the text */
};

void printer_init(struct printer *printer, GString *out, const struct snapshot *snapshot,
                  const struct time_style *time_style, unsigned stack_depth);
void printer_clear(struct printer *printer);

void printer_begin_event(struct printer *printer, const struct event *event);

/*
 * Constants are shared, so a small file can hold an event of any size and depth. This returns
 * false, and counts an omission, once the event has had its share.
 */
bool printer_has_room(struct printer *printer, unsigned depth);

/* How many of an array's items to show: the stack depth if they are frames, and else all. */
unsigned printer_item_limit(const struct printer *printer, const struct record *items);

typedef void constant_printer(struct printer *printer, struct value value, unsigned depth);

/*
 * Calls `print`, or repeats what that wrote for the same constant at the same depth. Returns
 * false, having written nothing, if there is no room.
 */
bool printer_append_constant(struct printer *printer, struct value value, unsigned depth,
                             constant_printer *print);

typedef struct printer Printer;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, printer_clear)
