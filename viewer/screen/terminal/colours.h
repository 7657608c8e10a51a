/* Colours as themes write them, and their nearest likeness on terminals that have fewer. */
#pragma once

#include <stdbool.h>

enum {
    COLOUR_DEFAULT = -1 /* the terminal's own */
};

/* How many colours a terminal has. */
enum depth {
    DEPTH_NONE = 0,
    DEPTH_8 = 8,
    DEPTH_16 = 16,
    DEPTH_256 = 256,
    DEPTH_TRUE = 1 << 24
};

/* One colour, as far as it was given for each kind of terminal. */
struct colour {
    int exact;   /* 0xRRGGBB */
    int indexed; /* of 256 */
    int basic;   /* of 16 */
};

#define NO_COLOUR ((struct colour){COLOUR_DEFAULT, COLOUR_DEFAULT, COLOUR_DEFAULT})

/* Adds "#5f87af", "67" or "bright-blue" to what is known of the colour. False for other words. */
bool colour_read(struct colour *colour, const char *word);

/* Its number on such a terminal. With DEPTH_TRUE that is 0xRRGGBB, but the 8 basic ones below 8. */
int colour_number(struct colour colour, enum depth depth);

/* 0xRRGGBB of one of the 256. Terminals differ on the first 16, which are given as in xterm. */
int palette_colour(int index);
