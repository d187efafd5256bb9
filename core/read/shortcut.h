/*
 * Nearly every line is a row with the same columns as the one before, at the address where that
 * one ends. Such a line raises none of the reader's questions, so this reads a run of them at once.
 * It only saves time: any line that it leaves gets the same reading from the long way round.
 */
#ifndef CORE_READ_SHORTCUT_H
#define CORE_READ_SHORTCUT_H

#include "core/read/reader.h"

/* Call it when `reader->line` has just become the draft's last row. */
void shortcut_read_rows(struct reader *reader);

#endif
