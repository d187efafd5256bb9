#include "core/model/short_name.h"

/* "Pump::run(int) const" */
static struct slice without_parameters(struct slice name)
{
	struct slice rest = name;
	size_t depth = 0;

	while (slice_drop(&rest, " const") || slice_drop(&rest, " volatile") ||
	       slice_drop(&rest, " &") || slice_drop(&rest, " &&"))
		continue;
	if (!slice_ends_with(rest, ")"))
		return name;
	while (rest.length) {
		const char c = rest.text[--rest.length];

		depth += c == ')';
		if (c == '(' && --depth == 0)
			break;
	}
	return rest.length && !slice_ends_with(rest, "operator") ? rest : name;
}

static size_t nest(size_t depth, char c)
{
	if (c == '<' || c == '(' || c == '{' || c == '[')
		return depth + 1;
	return depth - (depth && (c == '>' || c == ')' || c == '}' || c == ']'));
}

/* "unsigned long drain<int>": only a template's name has one. */
static struct slice without_return_type(struct slice name)
{
	const struct slice head = slice_before(name, "operator");
	size_t start = 0;
	size_t depth = 0;

	if (!slice_ends_with(name, ">"))
		return name;
	for (size_t i = 0; i < head.length; i++) {
		depth = nest(depth, head.text[i]);
		if (!depth && head.text[i] == ' ')
			start = i + 1;
	}
	return slice_skip(name, start);
}

/* Rust's "pump::run::h0123456789abcdef" */
static struct slice without_hash(struct slice name)
{
	struct slice rest = name;

	while (rest.length && hex_value(rest.text[rest.length - 1]) >= 0)
		rest.length--;
	return name.length - rest.length == 16 && slice_drop(&rest, "::h") ? rest : name;
}

struct slice name_stem(struct slice name)
{
	if (slice_ends_with(name, "@plt"))
		return name;
	name = slice_before(slice_before(slice_before(name, "@"), " [clone "), " (.");
	return without_return_type(without_parameters(without_hash(name)));
}

bool name_can_be_shortened(struct slice name)
{
	return slice_find(name, "(") || slice_find(name, "<") || slice_find(name, "::");
}

/* "operator()<int>" or "operator< <int>". The brackets of "operator<=>" are its own. */
static void add_short_operator(struct buffer *out, struct slice name)
{
	size_t start = name.length;

	for (size_t depth = 0; slice_ends_with(name, ">") && start > strlen("operator");) {
		const char c = name.text[--start];

		depth += c == '>' && name.text[start - 1] != '-';
		if (c == '<' && depth && !--depth)
			break;
	}

	const bool has_arguments = start > strlen("operator") && start < name.length;

	buffer_add(out, has_arguments ? slice_head(name, start) : name);
	buffer_add_string(out, has_arguments ? "<...>" : "");
}

void name_add_short(struct buffer *out, struct slice name)
{
	if (!name_can_be_shortened(name)) {
		buffer_add(out, name);
		return;
	}

	const bool is_stub = slice_drop(&name, "@plt");
	const struct slice stem = name_stem(name);
	const struct slice tail = slice_between(slice_end(stem), slice_end(name));
	size_t depth = 0;

	/* The brackets of "operator<<" open nothing, and Rust's "<Pump as Drop>" is no argument. */
	for (name = stem; name.length && (depth || !slice_starts_with(name, "operator"));
	     name = slice_skip(name, 1)) {
		const char c = name.text[0];
		const char before = name.text > stem.text ? name.text[-1] : ':';

		depth -= depth && c == '>' && before != '-';
		if (!depth)
			buffer_add_char(out, c);
		if (c == '<' && (depth || before != ':') && !depth++)
			buffer_add_string(out, "...");
	}
	add_short_operator(out, name);
	buffer_add(out, slice_skip(tail, slice_before(tail, " [clone ").length));
	if (is_stub)
		buffer_add_string(out, "@plt");
}

void name_add_brief(struct buffer *out, struct slice name)
{
	const size_t longest_whole = 60;

	if (name.length <= longest_whole)
		buffer_add(out, name);
	else
		name_add_short(out, name);
}

static void shorten(struct function *function, struct span *name, struct buffer *scratch)
{
	if (!name_can_be_shortened(function_text(function, *name)))
		return;
	scratch->length = 0;
	name_add_short(scratch, function_text(function, *name));
	*name = function_keep(function, buffer_slice(scratch));
}

void function_shorten_names(struct function *function)
{
	struct buffer scratch = { 0 };

	if (name_can_be_shortened(function_name(function)))
		function_add_alias(function, function_name(function));
	shorten(function, &function->name, &scratch);
	for (size_t i = 0; i < function->references.count; i++)
		shorten(function, &function->references.items[i].symbol, &scratch);
	for (size_t i = 0; i < function->notes.count; i++) {
		shorten(function, &function->notes.items[i].slot, &scratch);
		shorten(function, &function->notes.items[i].callee, &scratch);
	}
	for (size_t i = 0; i < function->inlined_calls.count; i++)
		shorten(function, &function->inlined_calls.items[i].callee, &scratch);
	buffer_free(&scratch);
}
