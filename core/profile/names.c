#include "core/profile/names.h"

bool name_is_mangled(struct slice name)
{
	return slice_starts_with(name, "_Z") || slice_starts_with(name, "_R");
}

/* "$LT$" or "$u20$", which are left in a Rust name that was demangled as C++. */
static bool take_rust_escape(struct slice *name, char *meant)
{
	static const char codes[][sizeof("$LT$")] = { "$LT$", "$GT$", "$LP$", "$RP$",
						      "$RF$", "$BP$", "$C$" };
	struct slice rest = *name;
	uint64_t number = 0;

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		if (slice_take(name, codes[i])) {
			*meant = "<>()&*,"[i];
			return true;
		}
	}
	if (!slice_take(&rest, "$u") || !slice_take_hex(&rest, &number) || number > '~' ||
	    !slice_take(&rest, "$"))
		return false;
	*meant = (char)number;
	*name = rest;
	return true;
}

static void skip_parameters(struct slice *name)
{
	for (size_t depth = 0; name->length && (depth || name->text[0] == '(');
	     *name = slice_skip(*name, 1)) {
		depth += name->text[0] == '(';
		depth -= name->text[0] == ')';
	}
}

/* GNU's "{lambda(int)#2}" is LLVM's "'lambda0'(int)". */
static bool take_lambda(struct slice *name, uint64_t *number)
{
	*number = 1;
	if (slice_take(name, "{lambda")) {
		skip_parameters(name);
		slice_take(name, "#");
		slice_take_decimal(name, number);
		slice_take(name, "}");
		return true;
	}
	if (!slice_take(name, "'lambda"))
		return false;
	if (slice_take_decimal(name, number))
		*number += 2;
	slice_take(name, "'");
	skip_parameters(name);
	return true;
}

static void add_respelled(struct buffer *out, struct slice name)
{
	for (char c = ':'; name.length;) {
		uint64_t number = 0;

		if (c == ':' && slice_starts_with(name, "_$"))
			name = slice_skip(name, 1);
		c = name.text[0];
		if ((c == '{' || c == '\'') && take_lambda(&name, &number)) {
			buffer_add_char(out, '#');
			buffer_add_decimal(out, number, 0);
		} else if (c == '.' && slice_take(&name, "..")) {
			buffer_add_string(out, "::");
		} else {
			if (c != '$' || !take_rust_escape(&name, &c))
				name = slice_skip(name, 1);
			buffer_add_char(out, c);
		}
	}
}

void name_set_key(struct buffer *key, struct slice name)
{
	const bool is_stub = slice_drop(&name, "@plt");

	key->length = 0;
	name = slice_before(name, " (.");
	add_respelled(key, slice_find(name, "::") ? slice_before(name, ".llvm.") : name);

	const struct slice stem = name_stem(buffer_slice(key));

	key->length = 0;
	for (size_t i = 0; i < stem.length; i++)
		if (stem.text[i] != ' ')
			key->text[key->length++] = stem.text[i];
	if (is_stub)
		buffer_add_string(key, "@plt");
}

struct slice name_in_source(struct slice name)
{
	name = slice_before(name_stem(name), ".");
	slice_take(&name, "__GI_");
	return name;
}

/* perf's cache keeps /bin/pump as "~/.debug/bin/pump/BUILD-ID/elf". */
static struct slice outside_cache(struct slice path)
{
	const size_t shortest_id = 16;
	struct slice rest = path;

	if (!slice_drop(&rest, "/elf") && !slice_drop(&rest, "/vdso") &&
	    !slice_drop(&rest, "/debug"))
		return path;

	const size_t length = rest.length;

	while (rest.length && hex_value(rest.text[rest.length - 1]) >= 0)
		rest.length--;
	return length - rest.length >= shortest_id && slice_drop(&rest, "/") ? rest : path;
}

void build_id_add(struct buffer *hex, struct slice bytes)
{
	for (size_t i = 0; i < bytes.length; i++)
		buffer_printf(hex, "%02x", (uint8_t)bytes.text[i]);
}

char *build_id_path(const char *folder, struct slice hex, const char *tail)
{
	return xasprintf("%s/.build-id/%.2s/%.*s%s", folder, hex.text,
			 SLICE_ARGS(slice_skip(hex, 2)), tail);
}

bool build_ids_agree(struct slice recorded, struct slice own)
{
	const size_t longest_recorded = 40;

	if (own.length > longest_recorded)
		own.length = longest_recorded;
	while (recorded.length > own.length && slice_drop(&recorded, "0"))
		continue;
	return own.length && slice_equal(recorded, own);
}

/* What the names of one file share: "libz" of libz.so and libz.so.1.2, "ext4" of [ext4]. */
static struct slice file_stem(struct slice path)
{
	struct slice name = path_base(path);

	if (slice_starts_with(name, "[kernel.kallsyms]") || slice_starts_with(name, "vmlinux") ||
	    slice_is(name, "kcore"))
		return slice_of("vmlinux");
	if (slice_take(&name, "["))
		slice_drop(&name, "]");
	slice_drop(&name, ".debug");
	name = slice_before(slice_before(name, ".so."), ".ko.");
	if (!slice_drop(&name, ".so"))
		slice_drop(&name, ".ko");
	return name;
}

/* The kernel writes each "-" in a module's name as "_". */
static bool file_stems_equal(struct slice a, struct slice b)
{
	for (size_t i = 0; i < a.length && i < b.length; i++)
		if ((a.text[i] == '-' ? '_' : a.text[i]) != (b.text[i] == '-' ? '_' : b.text[i]))
			return false;
	return a.length == b.length;
}

bool path_is_of_module(struct slice path)
{
	return slice_ends_with(path, ".ko") || slice_find(path_base(path), ".ko.");
}

void module_add_name(struct buffer *name, struct slice path)
{
	const struct slice stem = file_stem(path);

	buffer_add_char(name, '[');
	for (size_t i = 0; i < stem.length; i++)
		buffer_add_char(name, (char)(stem.text[i] == '-' ? '_' : stem.text[i]));
	buffer_add_char(name, ']');
}

size_t dso_fit(struct slice object, struct slice dso)
{
	size_t shared = 0;

	object = outside_cache(object);
	while (object.length && dso.length && slice_equal(path_base(object), path_base(dso))) {
		shared++;
		object.length -= path_base(object).length;
		dso.length -= path_base(dso).length;
		slice_drop(&object, "/");
		slice_drop(&dso, "/");
	}
	return shared ? 1 + shared : file_stems_equal(file_stem(object), file_stem(dso));
}

size_t dso_fit_either(struct slice object, struct slice real_path, struct slice dso)
{
	const size_t named = dso_fit(object, dso);
	const size_t real = real_path.length ? dso_fit(real_path, dso) : 0;

	return named > real ? named : real;
}

struct slice dso_path(struct slice dso)
{
	slice_drop(&dso, " (deleted)");
	return dso;
}
