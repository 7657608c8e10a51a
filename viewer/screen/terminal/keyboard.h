/* Turns what the open terminal sends into keys and reports of the mouse. */
#pragma once

#include "viewer/screen/terminal/keys.h"

enum gesture {
    GESTURE_PRESS,
    GESTURE_DRAG,
    GESTURE_RELEASE,
    GESTURE_BACK, /* the right button */
    GESTURE_WHEEL_UP,
    GESTURE_WHEEL_DOWN
};

struct mouse_report {
    enum gesture gesture;
    int row, column;
};

/* For terminal_open(). */
void keyboard_start(void);

/* Never waits for a key; PRESS_NONE if none has been typed. */
gunichar terminal_read_key(void);

/* What the last PRESS_MOUSE was. */
struct mouse_report terminal_mouse_report(void);
