/* In a file that is linked at fixed addresses, only its use shows a number to be one of them. */
#ifndef CORE_ANALYZE_DEREFERENCE_H
#define CORE_ANALYZE_DEREFERENCE_H

#include "core/analyze/row_use.h"

/* Sets `is_dereferenced` in the rows, which must have their operands. */
void dereferences_find(const struct row_uses *uses);

#endif
