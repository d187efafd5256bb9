#include "core/judge/raw_function.h"

#include "core/model/arch.h"

struct raw_function raw_function_of(const struct function *function)
{
	return (struct raw_function){
		.machine = function->machine,
		.name = function_name(function),
		.object = function_object(function),
		.section = function_section(function),
		.section_index = function->section_index,
		.is_relocatable = function->is_relocatable,
		.has_image = function->has_image,
		.has_relocations = function->relocations.count > 0,
		.lacks_relocations = function->lacks_relocations,
		.first_name = function_text(function, function->first_name),
		.origin = function->origin,
		.start = function->start,
		.end = function->end,
		.report = { function->report.number, function->report.unsure_rows,
			    function_text(function, function->report.place),
			    function_text(function, function->report.registers),
			    function->report.is_unplaced },
		.count = function->count,
		.source = function,
	};
}

struct raw_row raw_row_of(const struct raw_function *function, size_t index)
{
	const struct function *source = function->source;
	const struct row *row = &source->rows[index];

	return (struct raw_row){
		.function = function,
		.index = index,
		.address = row->address,
		.input_line = source->input_line + row->input_line,
		.size = row->size,
		.marked = row->marked,
		.bytes = function_text(source, row->bytes),
		.text = function_text(source, row->text),
		.rules = function->machine.arch->bytes->rules,
	};
}

struct raw_row raw_row_at(const struct raw_function *function, uint64_t address)
{
	return raw_row_of(function, function_row_at(function->source, address));
}

bool raw_row_relocation(const struct raw_row *row, size_t nth, struct relocation *relocation)
{
	return function_relocation(row->function->source, row->index, nth, relocation);
}

uint32_t raw_row_position(const struct raw_row *row, struct slice *file)
{
	const struct position position = function_position(row->function->source, row->index);

	*file = function_text(row->function->source, position.file);
	return position.line;
}
