#include "runner/view/unread.h"

static struct entry *add_entry(struct entries *unread, const struct profile *profile,
			       const struct recorded_file *file, struct slice function)
{
	const struct slice dso = profile_dso(profile, file->dso)->name;
	struct entry *entry = entries_add_new(unread);

	entry->file_number = UINT32_MAX;
	entry->order = unread->count;
	entry->totals = xcalloc(profile->event_count, sizeof(*entry->totals));
	entry->reason = file->reason;
	entry->name = xslicedup(function.length ? function : dso);
	if (function.length)
		entry->dso = dso;
	return entry;
}

void unread_add_file(struct entries *unread, struct profile *profile,
		     const struct recorded_file *file)
{
	struct table functions = { .item_size = sizeof(struct entry *) };

	recorded_file_name_sites(file, profile);
	for (uint32_t number = 0; (number = profile_next_site(profile, file->dso, number));) {
		const struct site *site = profile_site(profile, number);
		/* Static functions share names. */
		const uint64_t key[] = { site->symbol,
					 site->symbol ? site->address - site->offset : 0 };
		struct entry **entry =
			table_item(&functions, table_add(&functions, NUMBERS_KEY(key)));

		if (!*entry)
			*entry = add_entry(unread, profile, file,
					   table_key(&profile->symbols, site->symbol));
		count_add(&(*entry)->totals[site->event], site->count);
	}
	table_free(&functions);
}

struct heat unread_heat(const struct entry *entry, const struct profile *profile,
			enum percent_type type)
{
	struct heat heat = { profile->events, profile->event_count, type, entry->dso,
			     .sampled = true };

	memcpy(heat.totals, entry->totals, profile->event_count * sizeof(*heat.totals));
	return heat;
}
