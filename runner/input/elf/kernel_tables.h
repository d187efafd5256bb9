/* The tables of a kernel or a module that list ways through its code which no jump shows. */
#ifndef RUNNER_INPUT_ELF_KERNEL_TABLES_H
#define RUNNER_INPUT_ELF_KERNEL_TABLES_H

#include "core/model/image.h"

/* From __jump_table. The image must be indexed. */
void image_read_static_keys(struct image *image);

/*
 * Adds as ways in where it goes on after a fault (__ex_table), and after rows that it may have
 * replaced (.altinstructions). The image must have its patch sites. Returns false if it has such a
 * table in a layout that is not known.
 */
bool image_read_kernel_tables(struct image *image);

#endif
