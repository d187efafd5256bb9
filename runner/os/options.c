#include "runner/os/options.h"

#include "core/base/choices.h"
#include "runner/os/file.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
	OPTION_LIMIT = 64,
	FIRST_LONG_ONLY = 256,
	HELP_COLUMN = 26,
	TERMINAL_WIDTH = 80
};

static const struct command *current_command;
static char *const *current_argv;

/* From the help column on, in lines that fit a terminal. */
static void print_wrapped(const char *text, int column)
{
	struct slice rest = slice_of(text);

	column += printf("%*s", HELP_COLUMN - 1 - column, "");
	for (struct slice word; (word = slice_take_word(&rest)).length;) {
		if (column + 1 + (int)word.length > TERMINAL_WIDTH)
			column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
		column += printf(" %.*s", SLICE_ARGS(word));
	}
	putchar('\n');
}

static void print_option(const struct opt *opt)
{
	int width = opt->letter ? printf("  -%c, ", opt->letter) : printf("      ");

	width += printf("--%s", opt->name);
	if (opt->argument)
		width += printf("=%s", opt->argument);
	if (width > HELP_COLUMN - 2) {
		putchar('\n');
		width = 0;
	}
	print_wrapped(opt->help, width);
}

static _Noreturn void show_help(const struct command *command, const struct opt *table)
{
	printf("usage: xanno %s [OPTION...]%s%s\n\n", command->name, *command->operands ? " " : "",
	       command->operands);
	if (command->details)
		printf("%s\n", command->details);
	for (; table->name; table++)
		print_option(table);
	print_option(&(struct opt){ "help", 'h', .help = "show this help" });
	stdout_flush();
	exit(STATUS_OK);
}

void usage_error(const char *format, ...)
{
	va_list values;

	va_start(values, format);
	const char *mistake = xvasprintf(format, values);
	va_end(values);
	die("%s; see 'xanno %s --help'", mistake, command_name());
}

static _Noreturn void refuse_option(int key, const char *arg)
{
	if (key == ':')
		usage_error("option '%s' needs a value", arg);
	if (optopt > 0 && optopt < FIRST_LONG_ONLY && !slice_starts_with(slice_of(arg), "--"))
		usage_error("unknown option '-%c'", optopt);
	usage_error("unknown option '%s'", arg);
}

/* Fills the lists, and leaves each option's last value in `values`; a flag's is "". */
static void scan(int argc, char **argv, const struct opt *table, const char **values)
{
	struct option longs[OPTION_LIMIT + 2] = { 0 };
	char letters[2 * OPTION_LIMIT + 3] = ":h";
	size_t count = 0;

	for (size_t length = strlen(letters); count < OPTION_LIMIT && table[count].name; count++) {
		const struct opt *opt = &table[count];

		longs[count] =
			(struct option){ opt->name, opt->argument != NULL, NULL,
					 opt->letter ? opt->letter : FIRST_LONG_ONLY + (int)count };
		if (opt->letter)
			letters[length++] = opt->letter;
		if (opt->letter && opt->argument)
			letters[length++] = ':';
	}
	longs[count] = (struct option){ "help", no_argument, NULL, 'h' };
	optind = 0; /* a full restart: one process may parse many command lines */
	for (int key; (key = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
		size_t i = 0;

		if (key == 'h')
			show_help(current_command, table);
		while (i < count && longs[i].val != key)
			i++;
		if (i == count)
			refuse_option(key, argv[optind - 1]);
		if (table[i].argument && !*optarg && strcmp(table[i].argument, "PROG") == 0)
			usage_error("--%s names no program", table[i].name);
		values[i] = table[i].argument ? optarg : "";
		if (table[i].list)
			strvec_add(table[i].list, values[i]);
	}
}

static unsigned int parse_choice(const struct opt *opt, const char *value)
{
	const int index = choices_find(opt->argument, slice_of(value), WHOLE);

	if (index < 0)
		usage_error("--%s takes %s, not '%s'", opt->name, opt->argument, value);
	return (unsigned int)index;
}

static unsigned int parse_number(const struct opt *opt, const char *value)
{
	struct slice digits = slice_of(value);
	uint64_t number = 0;

	if (!slice_take_decimal(&digits, &number) || digits.length || !number || number > opt->most)
		usage_error("--%s takes a number from 1 to %u, not '%s'", opt->name, opt->most,
			    value);
	return (unsigned int)number;
}

/* `value` is NULL if the option was not given. */
static void store(const struct opt *opt, const char *value)
{
	if (opt->number)
		*opt->number = value ? parse_number(opt, value) : opt->fallback;
	if (!value)
		return;
	if (opt->flag)
		*opt->flag = true;
	if (opt->string)
		*opt->string = value;
	if (opt->choice)
		*opt->choice = parse_choice(opt, value);
	if (opt->given && !*opt->given)
		*opt->given = opt->name;
}

struct operands parse_options(const struct command *command, int argc, char **argv,
			      const struct opt *table)
{
	const char *values[OPTION_LIMIT] = { 0 };

	current_command = command;
	current_argv = argv;
	scan(argc, argv, table, values);

	const struct operands operands = { argv + optind, (size_t)(argc - optind) };

	if (operands.count < command->min_operands)
		usage_error("%s needs %s", command->name, command->operands);
	if (operands.count > command->max_operands)
		usage_error("unexpected argument '%s'", operands.items[command->max_operands]);
	for (size_t i = 0; i < OPTION_LIMIT && table[i].name; i++)
		store(&table[i], values[i]);
	return operands;
}

struct operands parse_other_options(const struct command *command, int argc, char **argv,
				    const struct opt *table)
{
	const struct command *const own_command = current_command;
	char *const *const own_argv = current_argv;
	const struct operands operands = parse_options(command, argc, argv, table);

	current_command = own_command;
	current_argv = own_argv;
	return operands;
}

const char *command_name(void)
{
	return current_command->name;
}

void command_line_add(struct buffer *out, const char *option)
{
	shell_add_arg(out, program_invocation_name);
	buffer_printf(out, " %s %s", command_name(), option);
	for (char *const *arg = current_argv + 1; *arg; arg++) {
		buffer_add_char(out, ' ');
		shell_add_arg(out, *arg);
	}
}
