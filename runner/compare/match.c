#include "runner/compare/match.h"

#include "core/base/memory.h"
#include "runner/os/message.h"

regex_t *match_compile(const char *pattern)
{
	if (!pattern)
		return NULL;

	regex_t *match = xcalloc(1, sizeof(*match));
	const int mistake = regcomp(match, pattern, REG_EXTENDED | REG_NOSUB);
	char reason[128];

	if (mistake) {
		regerror(mistake, match, reason, sizeof(reason));
		free(match);
		die("--match '%s': %s; give an extended regular expression", pattern, reason);
	}
	return match;
}

void match_free(regex_t *match)
{
	if (match)
		regfree(match);
	free(match);
}

bool match_line(const regex_t *match, struct slice line)
{
	char *string = xslicedup(line);
	const bool matches = !match || regexec(match, string, 0, NULL, 0) == 0;

	free(string);
	return matches;
}
