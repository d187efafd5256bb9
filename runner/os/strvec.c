#include "runner/os/strvec.h"

#include "core/base/memory.h"
#include "runner/os/text.h"

void strvec_adopt(struct strvec *vec, char *string)
{
	vec->items = list_grow(vec->items, &vec->capacity, vec->count + 1, sizeof(char *));
	vec->items[vec->count++] = string;
}

void strvec_add(struct strvec *vec, const char *string)
{
	strvec_adopt(vec, xstrdup(string));
}

void strvec_addf(struct strvec *vec, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	strvec_adopt(vec, xvasprintf(format, arguments));
	va_end(arguments);
}

void strvec_add_once(struct strvec *vec, const char *string)
{
	if (!strvec_contains(vec, string))
		strvec_add(vec, string);
}

void strvec_add_all(struct strvec *vec, const struct strvec *more)
{
	for (size_t i = 0; i < more->count; i++)
		strvec_add(vec, more->items[i]);
}

bool strvec_contains(const struct strvec *vec, const char *string)
{
	for (size_t i = 0; i < vec->count; i++)
		if (strcmp(vec->items[i], string) == 0)
			return true;
	return false;
}

void strvec_free(struct strvec *vec)
{
	for (size_t i = 0; i < vec->count; i++)
		free(vec->items[i]);
	free(vec->items);
	*vec = (struct strvec){ 0 };
}

/* wordexp() would also expand variables and globs, which a corpus must not be able to do. */
bool strvec_split(struct strvec *vec, const char *text)
{
	struct buffer string = { 0 };
	char quote = '\0';

	while (*(text += strspn(text, " \t"))) {
		for (string.length = 0; *text && (quote || !is_blank(*text)); text++) {
			if (*text == quote)
				quote = '\0';
			else if (!quote && (*text == '\'' || *text == '"'))
				quote = *text;
			else if (*text == '\\' && quote != '\'' && text[1])
				buffer_add_char(&string, *++text);
			else
				buffer_add_char(&string, *text);
		}
		strvec_add(vec, buffer_string(&string));
	}
	buffer_free(&string);
	return !quote;
}

void shell_add_arg(struct buffer *out, const char *string)
{
	if (is_made_of(string, "_-+=./:,@%")) {
		buffer_add_string(out, string);
		return;
	}
	buffer_add_char(out, '\'');
	for (; *string; string++) {
		if (*string == '\'')
			buffer_add_string(out, "'\\''");
		else
			buffer_add_char(out, *string);
	}
	buffer_add_char(out, '\'');
}

void shell_add_argv(struct buffer *out, const struct strvec *vec)
{
	for (size_t i = 0; i < vec->count; i++) {
		if (i)
			buffer_add_char(out, ' ');
		shell_add_arg(out, vec->items[i]);
	}
}
