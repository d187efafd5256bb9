/* Runs a little of many parts of glibc, with their error paths, for scripts/check-notes to trace.
 */
#include <fnmatch.h>
#include <locale.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static jmp_buf escape;

static int compare(const void *left, const void *right)
{
	return strcoll(*(char *const *)left, *(char *const *)right);
}

static void leave(void)
{
	longjmp(escape, 1);
}

static void say_goodbye(void)
{
	printf("%s\n", strsignal(9));
}

static void use_text(void)
{
	char line[256], word[16], first[] = "pump", second[] = "drain", option[] = "-ab";
	char *words[] = { first, option, second, NULL };
	wchar_t wide[8];

	snprintf(line, sizeof(line), "%+5d %#x %-4o %llu %c %.3s %p %e %g %a %%", -7, 255U, 8U,
		 1ULL << 40, 'x', first, (void *)line, 1.5, 2e-9, 0.25);
	printf("%d %s\n", sscanf(line, "%15s %*x %*o %*u %*c %15[a-z]", word, word), line);
	printf("%g %ld\n", strtod("0x1.8p3", NULL), strtol("99999999999999999999", NULL, 0));
	printf("%zu %d\n", mbstowcs(wide, second, 8), fnmatch("[[:alpha:]]*m?", first, 0));
	while (getopt(3, words, "ab:") != -1)
		continue;
	qsort(words, 3, sizeof(*words), compare);
}

static void use_time(void)
{
	char line[128];
	struct tm when;

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	localtime_r(&(time_t){ 1000000000 }, &when);
	strftime(line, sizeof(line), "%a %b %e %H:%M:%S %Z %Y %j %U %p %%", &when);
	puts(line);
}

static void use_memory(void)
{
	void *blocks[6] = { 0 };

	for (size_t i = 0; i < 6; i++)
		blocks[i] = calloc((size_t)8 << (3 * i), 1);
	for (size_t i = 0; i < 6; i++) {
		printf("%p\n", blocks[i]);
		free(blocks[i]);
	}
}

int main(void)
{
	setlocale(LC_ALL, "");
	atexit(say_goodbye);
	use_text();
	use_time();
	use_memory();
	if (rmdir("") != 0)
		printf("%s\n", strerror(2));
	if (!setjmp(escape))
		leave();
	return 0;
}
