#include "core/base/choices.h"

/* Most choices fail at their first character, so strchr() may pass over them. */
static const char *find_at_start(const char *choices, struct slice text, bool is_whole)
{
	for (const char *at = choices; (at = strchr(at, text.text[0])) && *at; at++) {
		size_t length = 1;

		if (at != choices && at[-1] != '|')
			continue;
		while (length < text.length && at[length] && at[length] != '|' &&
		       at[length] == text.text[length])
			length++;
		if ((!at[length] || at[length] == '|') && (!is_whole || length == text.length))
			return at;
	}
	return NULL;
}

static const char *find_further_in(const char *choices, struct slice text, bool is_at_end)
{
	for (const char *at = choices; *at; at += *at == '|') {
		const char *bar = strchr(at + 1, '|');
		const struct slice choice = bar ? slice_between(at, bar) : slice_of(at);

		for (size_t start = is_at_end ? text.length - choice.length : 0;
		     choice.length <= text.length && start <= text.length - choice.length; start++)
			if (text.text[start] == *at &&
			    !memcmp(text.text + start, at, choice.length))
				return at;
		at += choice.length;
	}
	return NULL;
}

const char *choices_search(const char *choices, struct slice text, enum match_at where)
{
	if (!choices || !text.length)
		return NULL;
	return where == WHOLE || where == AT_START ?
		       find_at_start(choices, text, where == WHOLE) :
		       find_further_in(choices, text, where == AT_END);
}

int choices_find(const char *choices, struct slice text, enum match_at where)
{
	const char *found = choices_search(choices, text, where);
	int index = 0;

	for (; found && choices < found; choices++)
		index += *choices == '|';
	return found ? index : -1;
}
