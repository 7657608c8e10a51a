/* Lists of the table's possible columns, nested ones too, to choose from. */
#pragma once

#include "viewer/screen/views/events/state.h"

enum purpose {
    PURPOSE_SHOW, /* shows or hides each that is chosen */
    PURPOSE_GROUP,
    PURPOSE_MEASURE
};

void choose_column(struct events *events, struct app *app, enum purpose purpose);
