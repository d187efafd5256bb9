#include "core/recording/processes.h"

/* The states of one process id, oldest first. */
struct history {
	struct state {
		const struct change *cause;
		struct address_space *space;
	} * items;
	size_t count;
	size_t capacity;
};

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;

	return moment_compare(a->moment, b->moment);
}

struct address_space *processes_space(const struct processes *processes, uint64_t process,
				      struct moment moment)
{
	const uint64_t key[] = { process };
	const uint32_t number = table_find(&processes->histories, NUMBERS_KEY(key));

	if (!number)
		return NULL;

	const struct history *history = table_item(&processes->histories, number);
	size_t count = 0;

	COUNT_LEADING(count, history->count, at,
		      moment_compare(history->items[at].cause->moment, moment) < 0);
	return count ? history->items[count - 1].space : NULL;
}

static struct address_space *space_after(struct processes *processes, uint32_t number)
{
	const struct change *change = &processes->changes.items[number - 1];
	const struct mapping *mapping = &change->mapping;

	if (change->kind == CHANGE_EXEC)
		return NULL;
	if (change->kind == CHANGE_FORK)
		return processes_space(processes, change->parent, change->moment);
	return address_space_with(&processes->pool,
				  processes_space(processes, change->process, change->moment),
				  mapping->start, mapping->end, mapping->file ? number : 0);
}

void processes_replay(struct processes *processes, bool has_times)
{
	struct change *changes = processes->changes.items;
	struct table *histories = &processes->histories;

	for (size_t i = 0; !has_times && i < processes->changes.count; i++)
		changes[i].moment.time = 0;
	if (processes->changes.count)
		qsort(changes, processes->changes.count, sizeof(*changes), compare_changes);
	histories->item_size = sizeof(struct history);
	for (uint32_t i = 0; i < processes->changes.count; i++) {
		const struct state state = { &changes[i], space_after(processes, i + 1) };
		const uint64_t key[] = { changes[i].process };
		struct history *history =
			table_item(histories, table_add(histories, NUMBERS_KEY(key)));

		*LIST_ADD(history) = state;
	}
}

void processes_free(struct processes *processes)
{
	for (uint32_t number = 1; number <= processes->histories.count; number++)
		free(((struct history *)table_item(&processes->histories, number))->items);
	table_free(&processes->histories);
	space_pool_free(&processes->pool);
	free(processes->changes.items);
}

const struct mapping *processes_mapping(const struct processes *processes,
					const struct address_space *space, uint64_t address)
{
	const uint32_t number = address_space_find(space, address);

	return number ? &processes->changes.items[number - 1].mapping : NULL;
}
