/* Which functions are shown in which extra view. */
#include "core/base/memory.h"
#include "runner/subject/perf/extra_views.h"

enum {
	LONGEST_CHOSEN = 150, /* rows; the TUI has a screen of them for each */
	LONGEST_BLOCK = 100,
};

#define BIT(view) (UINT32_C(1) << (view))
#define VIEWS_OF_JUMPS (BIT(VIEW_JUMPS) | BIT(VIEW_ADDRESSES))
#define VIEWS_OF_TYPES (BIT(VIEW_DATA_TYPE) | BIT(VIEW_CODE_WITH_TYPE))
#define VIEWS_OF_MARGINS (BIT(VIEW_CYCLES) - BIT(VIEW_OFFSETS))

static bool jumps_to_a_row(const struct insn *insn)
{
	return insn->local && !insn->relocated && !insn->indirect &&
	       insn->function->rows[insn->target_row].address == insn->place.address;
}

/* Finds the longest, and returns whether there is any. */
static bool find_block(struct perf_function *placed)
{
	const struct function *function = &placed->annotation.function;
	size_t longest = 0;

	for (size_t row = 0; row < function->count; row++) {
		const struct insn jump = function_insn(function, row);
		size_t last = jump.target_row;

		if (!jumps_to_a_row(&jump))
			continue;
		while (last + 1 < function->count && last - jump.target_row < LONGEST_BLOCK &&
		       kind_is_code(function->rows[last].kind) &&
		       !kind_is_branch(function->rows[last].kind))
			last++;
		if (kind_is_branch(function->rows[last].kind) && last - jump.target_row > longest) {
			longest = last - jump.target_row;
			placed->block = (struct timed_block){ row, jump.target_row, last };
		}
	}
	return longest > 0;
}

static bool has_jump(const struct function *function)
{
	for (size_t row = 0; row < function->count; row++)
		if (function->rows[row].local)
			return true;
	return false;
}

/* Finds a call of another of these functions in the same file. Returns whether there is one. */
static bool find_call(struct perf_function *caller, struct perf_function *const *functions,
		      size_t count)
{
	const struct function *function = &caller->annotation.function;

	for (size_t row = 0; row < function->count && !caller->callee; row++) {
		const struct insn insn = function_insn(function, row);

		for (size_t i = 0; insn.kind == KIND_CALL && !insn.indirect && !insn.relocated &&
				   insn.place.has_address && i < count;
		     i++) {
			if (functions[i] != caller && functions[i]->binary == caller->binary &&
			    functions[i]->annotation.function.start == insn.place.address) {
				caller->callee = functions[i];
				caller->call = row;
			}
		}
	}
	return caller->callee != NULL;
}

/* Returns the index of the first function with a block and a call, or else with a block. */
static size_t find_fullest(struct perf_function *const *functions, size_t count)
{
	size_t found = count;

	for (size_t i = 0; i < count; i++) {
		if (functions[i]->annotation.function.count > LONGEST_CHOSEN ||
		    !find_block(functions[i]))
			continue;
		if (find_call(functions[i], functions, count))
			return i;
		found = found < count ? found : i;
	}
	return found;
}

static bool is_kernel_code(const struct perf_function *function)
{
	return !function->binary->is_real && (function->binary->has_symbols_file ||
					      function->annotation.function.start > INT64_MAX);
}

/*
 * What depends on the architecture's parser is tried on many functions, and the rest on one. A
 * corpus has many cases, so there that one must have all that the TUI can show.
 */
void extra_choose(struct perf_function *const *functions, size_t count, const char *only)
{
	const size_t fullest = find_fullest(functions, count);
	size_t with_jumps = 0, of_kernel = 0, with_types = 0;

	for (size_t i = 0; i < count; i++) {
		struct perf_function *function = functions[i];

		if (i == fullest && (function->callee || !function->job->case_name))
			function->views = VIEWS_OF_MARGINS | BIT(VIEW_CYCLES) | BIT(VIEW_TUI);
		if (has_jump(&function->annotation.function) && with_jumps++ < RUN_LIMIT)
			function->views |= VIEWS_OF_JUMPS;
		if (is_kernel_code(function) && of_kernel++ < RUN_LIMIT)
			function->views |= BIT(VIEW_KCORE);
		if (function->binary->has_types && (i == fullest || fullest == count) &&
		    !with_types++)
			function->views |= VIEWS_OF_TYPES;
		if (only)
			function->views &= BIT(view_named(only)) & ~(BIT(MAIN_VIEWS) - 1);
	}
}

struct runs extra_runs(const struct perf_functions *functions)
{
	struct runs runs = { 0 };

	for (enum perf_view view = MAIN_VIEWS; view < VIEW_COUNT; view++) {
		const struct job *job = NULL;
		size_t first_open = 0;

		for (size_t i = 0; i < functions->count; i++) {
			struct perf_function *function = functions->items[i];

			if (!(function->views & BIT(view)))
				continue;
			if (function->job != job)
				first_open = runs.count;
			job = function->job;
			runs_add(&runs, first_open, view, &function, 1);
		}
	}
	return runs;
}
