/* How perf's names for files and functions compare with objdump's. */
#ifndef CORE_PROFILE_NAMES_H
#define CORE_PROFILE_NAMES_H

#include "core/model/short_name.h"

bool name_is_mangled(struct slice name);

/* Sets the key to a demangled name's stem, in a spelling that GNU's, LLVM's and perf's share. */
void name_set_key(struct buffer *key, struct slice name);

/* What DWARF may call a symbol's function: "churn" for "churn.constprop.0" and "__GI_churn". */
struct slice name_in_source(struct slice name);

/* Adds the bytes of a build id in hex. */
void build_id_add(struct buffer *hex, struct slice bytes);

/* "FOLDER/.build-id/ab/cdef" and the tail, for an id that is not empty. The caller frees it. */
char *build_id_path(const char *folder, struct slice hex, const char *tail);

/* An old perf pads a short build id with zeros. */
bool build_ids_agree(struct slice recorded, struct slice own);

/* Without the mark of a file that was replaced while it ran. */
struct slice dso_path(struct slice dso);

/* "xfs.ko" or "xfs.ko.xz". */
bool path_is_of_module(struct slice path);

/* Adds perf's name for a module: "[pump_pci]" for "/lib/pump-pci.ko.xz". */
void module_add_name(struct buffer *name, struct slice path);

/* How well a listing's file name fits one of perf's dsos: 0 not at all, and the more the better. */
size_t dso_fit(struct slice object, struct slice dso);

/* The better fit of a file's two names. `real_path` may be empty. */
size_t dso_fit_either(struct slice object, struct slice real_path, struct slice dso);

#endif
