#include "runner/input/demangle.h"

#include "core/model/symbols.h"
#include "core/profile/names.h"
#include "runner/os/message.h"

/* This keeps out libiberty.h, which declares an xmalloc() of its own. */
#define LIBIBERTY_H
#include <libiberty/demangle.h>

char *demangle(struct slice name)
{
	const struct slice bare = symbol_without_version(name);

	if (!name_is_mangled(name))
		return NULL;

	char *mangled = xslicedup(bare);
	/* Rust's older names end in a hash, "17h...". Trying its demangler on all is slow. */
	char *plain = mangled[1] == 'R' || strstr(mangled, "17h") ?
			      rust_demangle(mangled, DMGL_PARAMS | DMGL_ANSI) :
			      NULL;

	/* Rust's older names are valid C++ ones too, so C++ comes second, as with objdump -C. */
	if (!plain)
		plain = cplus_demangle_v3(mangled, DMGL_PARAMS | DMGL_ANSI);
	die_if_out_of_memory();

	free(mangled);
	if (!plain || bare.length == name.length)
		return plain;

	struct buffer shown = { 0 };

	buffer_add_string(&shown, plain);
	buffer_add(&shown, slice_skip(name, bare.length));
	free(plain);
	return xbuffer_detach(&shown);
}
