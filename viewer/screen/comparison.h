#pragma once

#include "viewer/screen/app.h"

void comparison_open(struct app *app);
