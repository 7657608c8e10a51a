#include "index/profile/methods.h"
