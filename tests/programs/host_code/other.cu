#include "scale.h"

void triple(int* x) { scale_by(x, 3); }
