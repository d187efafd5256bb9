/* A foreign build has no libelf, and reads listings alone. */
#include "runner/input/disassembly.h"

#include "runner/input/demangle.h"

bool disassembly_read_image(const struct listing_request *request, const char *path,
			    const struct input_file *file, struct image *image,
			    struct error *warning, struct error *error)
{
	(void)request, (void)path, (void)file, (void)image, (void)warning;
	return error_set(error, 0, "this build has no libelf; pipe the file through objdump -d");
}

struct disassembly *disassembly_start(const struct listing_request *request, const char *path,
				      const struct image *image, const struct arch *arch,
				      struct error *error)
{
	(void)image, (void)arch;
	disassembly_read_image(request, path, NULL, NULL, NULL, error);
	return NULL;
}

char *demangle(struct slice name)
{
	(void)name;
	return NULL;
}

bool disassembly_of_bare_code(const struct bare_code *code, const char *program,
			      struct buffer *listing, struct error *error)
{
	(void)code, (void)program, (void)listing;
	return error_set(error, 0,
			 "this build has no libelf; pipe the oops through scripts/decodecode");
}

bool elf_identify(const char *path, struct buffer *build_id)
{
	(void)path, (void)build_id;
	return false;
}
