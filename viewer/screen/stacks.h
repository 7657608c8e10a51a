#pragma once

#include "viewer/screen/app.h"

void stacks_open(struct app *app);
void thread_dumps_open(struct app *app);
