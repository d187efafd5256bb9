/*
 * An ELF file or an archive, as an image and as a stream of objdump's text. runner/input/elf/
 * implements this. A foreign build, which has no libelf, takes runner/foreign/.
 */
#ifndef RUNNER_INPUT_DISASSEMBLY_H
#define RUNNER_INPUT_DISASSEMBLY_H

#include "core/model/log_form.h"
#include "runner/input/input_file.h"
#include "runner/input/listing_request.h"
#include "runner/input/parts.h"

struct disassembly {
	struct stream stream; /* a failure of objdump's is a failed read */
	/* Where the reader found no instructions, replaces its error by one about objdump. */
	void (*explain_empty)(const struct disassembly *disassembly, struct error *error);
	/* Gives a function that was read from the stream what `wanted` asks for of its source. */
	void (*add_source)(struct disassembly *disassembly, struct function *function,
			   const struct listing_request *wanted);
	/* Makes the next function's source text independent of what those before it showed. */
	void (*forget_source)(struct disassembly *disassembly);
	/* Prints any new warnings of it. Returns whether one has told why some is missing. */
	bool (*warn_of_source)(struct disassembly *disassembly, const char *name);
	/* Starts the stream anew. If there are parts, objdump starts at once, and may skip all
	 * else. */
	void (*restart)(struct disassembly *disassembly, const struct parts *parts);
	void (*close)(struct disassembly *disassembly); /* stops objdump */
};

/* Adds the file at `path` to the image. `warning` tells of a table that could not be used. */
bool disassembly_read_image(const struct listing_request *request, const char *path,
			    const struct input_file *file, struct image *image,
			    struct error *warning, struct error *error);

/* objdump starts on the image's file at the first read. Returns NULL with `error` set. */
struct disassembly *disassembly_start(const struct listing_request *request, const char *path,
				      const struct image *image, const struct arch *arch,
				      struct error *error);

/* Whether the path is of an ELF file with code. If so, adds any build id that it has, in hex. */
bool elf_identify(const char *path, struct buffer *build_id);

/* Instructions that come from no file. */
struct bare_code {
	struct slice bytes;
	uint64_t address;
	size_t stride; /* unless it is 0, a new function starts after each so many bytes */
	struct machine machine;
	const struct log_isa *isa;
};

/* Adds objdump's listing of them. `program` is NULL for the default. */
bool disassembly_of_bare_code(const struct bare_code *code, const char *program,
			      struct buffer *listing, struct error *error);

#endif
