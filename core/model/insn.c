#include "core/model/insn.h"

bool function_relocation(const struct function *function, size_t row, size_t nth,
			 struct relocation *relocation)
{
	const struct row_relocation *all = function->relocations.items;
	size_t before = 0;

	COUNT_LEADING(before, function->relocations.count, at, all[at].row < row);
	if (nth >= function->relocations.count - before || all[before + nth].row != row)
		return false;

	const struct row_relocation *found = &all[before + nth];

	*relocation = (struct relocation){ found->address, function_text(function, found->type),
					   function_text(function, found->symbol), found->addend };
	return true;
}
