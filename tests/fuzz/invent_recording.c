/* usage: invent_recording SEED. Prints a small recording with types of every kind, as a seed. */
#include "tests/support/invention.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(Invention) invention =
        invention_new(argc > 1 ? (uint32_t)g_ascii_strtoull(argv[1], NULL, 10) : 0);
    for (int chunk = 0; chunk < 2; chunk++)
        invent_chunk(invention, invent_plan(invention, 0),
                     (struct event_plan){.type_count = 3, .event_count = 10, .most_fields = 6});
    return fwrite(invention->file->data, invention->file->len, 1, stdout) != 1;
}
