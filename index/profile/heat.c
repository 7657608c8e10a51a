#include "index/profile/heat.h"
