#include "runner/compare/failures.h"

/* Whether `answer` is a failure, and `other` was asked and did not fail in that way. */
static bool fails_alone(const struct answer *answer, const struct answer *other)
{
	return answer->failure && other->state != ANSWER_UNASKED && other->state != answer->state;
}

size_t failures_print(struct buffer *out, const char *lead, const struct questions *questions,
		      const struct answer *answers, const struct answer *others)
{
	static const char *const verbs[] = {
		[ANSWER_REFUSED] = "refuses",
		[ANSWER_CRASHED] = "crashes on",
		[ANSWER_HUNG] = "hangs on",
		[ANSWER_NOT_STARTED] = "would not start on",
	};
	size_t total = 0;

	for (enum answer_state state = ANSWER_REFUSED; state <= ANSWER_NOT_STARTED; state++) {
		size_t count = 0, first = 0;

		for (size_t i = 0; i < questions->count; i++)
			if (answers[i].state == state && fails_alone(&answers[i], &others[i]) &&
			    !count++)
				first = i;
		if (count)
			buffer_printf(out, "failure: %s %s %zu input%s\n    %s: %s\n", lead,
				      verbs[state], count, plural(count),
				      questions->items[first].name, answers[first].failure);
		total += count;
	}
	return total;
}
